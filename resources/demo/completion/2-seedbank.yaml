repository: seedbank
language: python
file: seedbank/labels.py
source: |
  """Print a label for every packet that leaves the cold store."""

  from seedbank.catalogue import Catalogue
  from seedbank.printing import Sheet
  from seedbank.viability import GerminationLog


  class LabelPrinter:
      def __init__(self, catalogue: Catalogue, log: GerminationLog):
          self.catalogue = catalogue
          self.log = log
          self.sheet = Sheet(columns=3, rows=8)

      def add(self, packet_id: str) -> None:
          packet = self.catalogue.packet(packet_id)
          label = self.sheet.next_label()
          label.write_line(packet.species, style="italic")
          label.write_line(packet.origin, style="small")
          rate = self.log.latest_rate(packet_id)
          if rate < 0.5:
              label.set_border("#c0392b")

      def add_shelf(self, shelf: str) -> None:
          for packet_id in self.catalogue.on_shelf(shelf):
              self.add(packet_id)

      def save(self, path) -> None:
          self.sheet.render_pdf(path, crop_marks=True)
other_files:
  seedbank/catalogue.py: |
    Packet = namedtuple("Packet", "species origin shelf")

    class Catalogue:
        def packet(self, packet_id: str) -> Packet:
            return self._packets[packet_id]

        def on_shelf(self, shelf: str) -> list[str]:
            return [key for key, p in self._packets.items() if p.shelf == shelf]
  seedbank/printing.py: |
    class Label:
        def write_line(self, text: str, style: str = "plain") -> None:
            self.lines.append((text, style))

        def set_border(self, colour: str) -> None:
            self.border = colour

    class Sheet:
        def next_label(self) -> Label:
            self.labels.append(Label())
            return self.labels[-1]

        def render_pdf(self, path, crop_marks: bool = False) -> None:
            draw_grid(self.labels, self.columns, crop_marks).save(path)
tasks:
  - shows: An easy task.
    after: packet = self.catalogue.
    reference: packet(packet_id)
    with_context: |
      packet(packet_id)
              label = self.sheet.next_label()
    no_context: |
      packet(packet_id)  # raises KeyError if unknown
              self.sheet.add(packet)
  - shows: Only the quotes differ.
    after: label.write_line(packet.
    reference: origin, style="small")
    with_context: |
      origin, style='small')
              label.write_line(packet.shelf)
    no_context: |
      species, style="italic")
              label.write_line(packet.species, style="italic")
  - shows: The file that defines the name was not retrieved.
    after: rate = self.log.
    reference: latest_rate(packet_id)
    with_context: |
      germination_rate(packet_id)
              label.write_line(f"{rate:.0%}")
    no_context: |
      rate(packet_id)
              label.write_line(str(rate))
  - shows: A suspect pass under both profiles, which take the colour for a comment.
    after: label.
    reference: set_border("#c0392b")
    with_context: |
      set_border("#ff0000")
    no_context: |
      write_line("Low germination", style="bold")
  - shows: The needed name is a few lines up.
    after: "    self."
    reference: add(packet_id)
    with_context: |
      add(packet_id)

          def clear(self) -> None:
              self.sheet = Sheet(columns=3, rows=8)
    no_context: |
      add(packet_id)
