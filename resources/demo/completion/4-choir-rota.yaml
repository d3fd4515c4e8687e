repository: choir-rota
language: java
file: src/rota/RehearsalPlanner.java
source: |
  package rota;

  import java.time.LocalDate;
  import java.util.List;

  public class RehearsalPlanner {
      private final Roster roster;
      private final HallDiary diary;

      public RehearsalPlanner(Roster roster, HallDiary diary) {
          this.roster = roster;
          this.diary = diary;
      }

      public Rehearsal plan(LocalDate date, Piece piece) {
          List<Singer> present = roster.availableOn(date);
          Rehearsal rehearsal = new Rehearsal(date, piece);
          for (Singer singer : present) {
              rehearsal.seat(singer, singer.voice());
          }
          int tenors = rehearsal.countOf(Voice.TENOR);
          if (tenors < 2) {
              rehearsal.addNote("Few tenors; start with the altos");
          }
          diary.holdEvening(date, present.size());
          return rehearsal;
      }
  }
other_files:
  src/rota/Roster.java: |
    public List<Singer> availableOn(LocalDate date) {
        return singers.stream().filter(s -> !s.away().contains(date)).toList();
    }

    public List<Singer> section(Voice voice) {
        return singers.stream().filter(s -> s.voice() == voice).toList();
    }
  src/rota/Rehearsal.java: |
    public void seat(Singer singer, Voice voice) {
        seats.computeIfAbsent(voice, v -> new ArrayList<>()).add(singer);
    }

    public int countOf(Voice voice) {
        return seats.getOrDefault(voice, List.of()).size();
    }

    public void addNote(String note) {
        notes.add(note);
    }
  src/rota/Voice.java: |
    package rota;

    public enum Voice { SOPRANO, ALTO, TENOR, BASS }
tasks:
  - shows: Context supplies the name.
    after: present = roster.
    reference: availableOn(date);
    with_context: |
      availableOn(date);
              return new Rehearsal(date, piece, present);
    no_context: |
      getAvailableSingers(date);
              return new Rehearsal(date, piece, present);
  - shows: With no context the answer loops and never ends its statement.
    after: rehearsal.
    reference: seat(singer, singer.voice());
    with_context: |
      seat(singer, singer.voice());
              }
    no_context: |-
      add(singer, singer.getName(), singer.getName(), singer.getName(), singer.getName(), singer.
  - shows: An easy task.
    after: tenors = rehearsal.countOf(
    reference: Voice.TENOR);
    with_context: |
      Voice.TENOR);
              int basses = rehearsal.countOf(Voice.BASS);
    no_context: |
      Voice.TENOR);
              return rehearsal;
  - shows: The paper profile cuts a right answer at the semicolon in its string; harbor passes it.
    after: rehearsal.
    reference: addNote("Few tenors; start with the altos");
    with_context: |
      addNote("Few tenors; start with the altos");
              }
    no_context: |
      cancel();
              }
  - shows: The file that defines the name was not retrieved.
    after: diary.
    reference: holdEvening(date, present.size());
    with_context: |
      book(date, present.size());
              return rehearsal;
    no_context: |
      add(rehearsal);
              return rehearsal;
