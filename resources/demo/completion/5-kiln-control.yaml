repository: kiln-control
language: csharp
file: Kiln/FiringController.cs
source: |
  using System;

  namespace Kiln
  {
      /// <summary>Follows a firing schedule, one tick a second.</summary>
      public class FiringController
      {
          private const double MaxCelsius = 1320;
          private readonly Thermocouple _probe = new Thermocouple();
          private readonly Element _element = new Element();
          private readonly FiringLog _log = new FiringLog();

          public void Tick(Schedule schedule, TimeSpan elapsed)
          {
              double actual = _probe.ReadCelsius();
              double target = schedule.TargetAt(elapsed);
              if (actual > MaxCelsius)
              {
                  _element.SwitchOff();
                  _log.Warn($"Overheated at {actual}");
                  return;
              }
              double power = (target - actual) / 25;
              _element.SetDuty(Math.Clamp(power, 0, 1));
          }
      }
  }
other_files:
  Kiln/Hardware.cs: |
    public class Thermocouple
    {
        public double ReadCelsius() => Calibrate(_bus.ReadMillivolts());
    }

    public class Element
    {
        /// <summary>The share of each second for which the relay is closed.</summary>
        public void SetDuty(double share) => _relay.Pulse(share);

        public void SwitchOff() => _relay.Open();
    }
  Kiln/Schedule.cs: |
    public double TargetAt(TimeSpan elapsed)
    {
        Segment segment = _segments.First(s => s.End > elapsed);
        return segment.From + segment.Rate * (elapsed - segment.Start).TotalHours;
    }
  Kiln/FiringLog.cs: |
    public class FiringLog
    {
        public void Note(string message) => Append("note", message);

        public void Warn(string message) => Append("warning", message);
    }
tasks:
  - shows: A name that can be guessed.
    after: actual = _probe.
    reference: ReadCelsius();
    with_context: |
      ReadCelsius();
                  double target = schedule.TargetAt(elapsed);
    no_context: |
      ReadCelsius();
                  _log.Add(elapsed, actual);
  - shows: Context supplies the name.
    after: target = schedule.
    reference: TargetAt(elapsed);
    with_context: |
      TargetAt(elapsed);
                  _element.SetDuty(actual < target ? 1 : 0);
    no_context: |
      GetTemperature(elapsed);
  - shows: Context offers a second way, and breaks the answer.
    after: _element.
    reference: SwitchOff();
    with_context: |
      SetDuty(0);
                      return;
    no_context: |
      SwitchOff();
                      return;
  - shows: The paper profile cuts a right answer at the brace in its string; harbor passes it.
    after: _log.
    reference: Warn($"Overheated at {actual}");
    with_context: |
      Warn($"Overheated at {actual}");
                      return;
    no_context: ""
  - shows: The right names with a wrong literal.
    after: _element.
    reference: SetDuty(Math.Clamp(power, 0, 1));
    with_context: |
      SetDuty(Math.Clamp(power, 0, 1));
              }
    no_context: |
      SetDuty(Math.Clamp(power, 0, 100));
              }
