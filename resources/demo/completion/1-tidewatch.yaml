repository: tidewatch
language: python
file: tidewatch/alerts.py
source: |
  """Warn the harbour office before the water reaches the quay."""

  from datetime import timedelta

  from tidewatch.forecast import TideForecast
  from tidewatch.notices import Notice, Severity
  from tidewatch.stations import StationRegistry

  LOOK_AHEAD = timedelta(hours=12)


  def flood_warnings(registry: StationRegistry, now) -> list[Notice]:
      """One notice for each station whose next high tide tops its quay."""
      notices = []
      for station in registry.active():
          forecast = TideForecast.for_station(station, start=now)
          peak = forecast.next_high_water(within=LOOK_AHEAD)
          if peak is None or peak.height_cm < station.quay_cm:
              continue
          excess = peak.height_cm - station.quay_cm
          severity = Severity.from_excess(excess)
          notices.append(Notice(station.code, peak.time, severity))
      return notices


  def safe_draught(registry: StationRegistry, code: str, now) -> int:
      """The deepest hull that may enter, keeping half the swell in reserve."""
      station = registry.lookup(code)
      forecast = TideForecast.for_station(station, start=now)
      reserve = station.swell_cm // 2
      return station.channel_cm + forecast.height_at(now) - reserve
other_files:
  tidewatch/forecast.py: |
    class TideForecast:
        """Predicted water levels at one station, ten minutes apart."""

        def next_high_water(self, within: timedelta) -> Reading | None:
            """The first crest of the tide, if one comes soon enough."""
            crests = find_crests(self.readings, self.start + within)
            return crests[0] if crests else None

        def height_at(self, time: datetime) -> int:
            return interpolate(self.readings, time)

        @classmethod
        def for_station(cls, station: Station, start: datetime):
            return cls(predict(station.harmonics, start), start)
  tidewatch/stations.py: |
    @dataclass(frozen=True)
    class Station:
        code: str
        quay_cm: int
        channel_cm: int
        swell_cm: int

    class StationRegistry:
        def lookup(self, code: str) -> Station:
            return self._by_code[code.upper()]
  tidewatch/notices.py: |
    class Severity(Enum):
        WATCH = 1
        FLOOD = 2

        @classmethod
        def from_excess(cls, centimetres: int) -> "Severity":
            return cls.FLOOD if centimetres > 30 else cls.WATCH

    Notice = namedtuple("Notice", "code time severity")
tasks:
  - shows: The needed name is in an excerpt, and the answer runs on.
    after: peak = forecast.
    reference: next_high_water(within=LOOK_AHEAD)
    with_context: |
      next_high_tide(within=LOOK_AHEAD)
              if peak is None:
                  continue
              if peak.height > station.quay_cm:
                  notices.append(Notice(station.code, peak.time))
    no_context: |
      get_peak(now + LOOK_AHEAD)
              if peak.level > station.threshold:
                  notices.append(Notice(station, Severity.HIGH))
  - shows: Context supplies the name.
    after: severity = Severity.
    reference: from_excess(excess)
    with_context: |
      from_excess(excess)
              notices.append(Notice(station.code, peak.time, severity))
          return notices
    no_context: |
      HIGH if excess > 50 else Severity.LOW
              notices.append(Notice(station, severity))
  - shows: The right names in the wrong order.
    after: notices.append(Notice(
    reference: station.code, peak.time, severity))
    with_context: |
      station.code, peak.time, severity))
          return notices
    no_context: |
      severity, station.code, peak.time))
          return notices
  - shows: A plausible name that the repository does not have.
    after: station = registry.
    reference: lookup(code)
    with_context: |
      lookup(code)
          return station.channel_cm
    no_context: |
      get(code)
          if station is None:
              raise KeyError(code)
  - shows: A suspect pass. The paper profile takes floor division for a comment; harbor does not.
    after: reserve = station.
    reference: swell_cm // 2
    with_context: |
      swell_cm // 3
          return forecast.height_at(now) - reserve
    no_context: |
      swell / 2
          return forecast.depth - reserve
