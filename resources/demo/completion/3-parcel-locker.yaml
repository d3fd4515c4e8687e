repository: parcel-locker
language: java
file: src/locker/DropOffService.java
source: |
  package locker;

  import java.time.Clock;
  import java.time.Duration;

  /** Takes a parcel from a courier and tells its recipient. */
  public class DropOffService {
      private static final Duration HOLD = Duration.ofDays(3);

      private final LockerBank bank = LockerBank.load();
      private final Messenger messenger = new Messenger();
      private final Clock clock = Clock.systemUTC();

      public Ticket dropOff(Parcel parcel) {
          Compartment slot = bank.smallestFitting(parcel.size());
          if (slot == null) {
              throw new IllegalStateException("No room for " + parcel.id());
          }
          Ticket ticket = slot.occupy(parcel, clock.instant().plus(HOLD));
          messenger.sendPickupCode(parcel.recipient(), ticket);
          return ticket;
      }

      public void returnOverdue() {
          for (Compartment slot : bank.occupied()) {
              if (slot.isOverdue(clock.instant())) {
                  Parcel parcel = slot.release();
                  messenger.sendReturnNotice(parcel.recipient());
              }
          }
      }
  }
other_files:
  src/locker/LockerBank.java: |
    public Compartment smallestFitting(Size size) {
        return compartments.stream()
            .filter(c -> c.isFree() && c.holds(size))
            .min(BY_VOLUME)
            .orElse(null);
    }

    public List<Compartment> occupied() {
        return compartments.stream().filter(c -> !c.isFree()).toList();
    }
  src/locker/Compartment.java: |
    public Ticket occupy(Parcel parcel, Instant deadline) {
        this.parcel = parcel;
        this.deadline = deadline;
        return Ticket.issue(number);
    }

    public boolean isOverdue(Instant now) {
        return now.isAfter(deadline);
    }

    public Parcel release() {
        Parcel held = parcel;
        parcel = null;
        return held;
    }
  src/locker/Messenger.java: |
    public void sendPickupCode(Contact to, Ticket ticket) {
        outbox.add(to, "Your parcel is in box " + ticket.box());
    }

    public void sendReturnNotice(Contact to) {
        outbox.add(to, "Your parcel is on its way back");
    }
  src/locker/Parcel.java: |
    package locker;

    public record Parcel(String id, Size size, Contact recipient) {}
tasks:
  - shows: Context supplies the name.
    after: slot = bank.
    reference: smallestFitting(parcel.size());
    with_context: |
      smallestFitting(parcel.size());
              if (slot == null) {
                  return null;
              }
    no_context: |
      findFreeCompartment(parcel);
              slot.lock();
  - shows: The constant it needed is in the prompt.
    after: ticket = slot.
    reference: occupy(parcel, clock.instant().plus(HOLD));
    with_context: |
      occupy(parcel, clock.instant());
              return ticket;
    no_context: |
      store(parcel, HOLD);
              return ticket;
  - shows: The right answer inside a fence.
    after: messenger.
    reference: sendPickupCode(parcel.recipient(), ticket);
    with_context: |
      ```java
      sendPickupCode(parcel.recipient(), ticket);
      ```
    no_context: |
      send(parcel.recipient(), ticket);
              return ticket;
  - shows: A block header ends at its brace.
    after: if (slot.
    reference: isOverdue(clock.instant())) {
    with_context: |
      isOverdue(clock.instant())) {
                      slot.release();
                  }
    no_context: |
      isOverdue(clock.instant())) {
                      bank.remove(slot);
                  }
  - shows: A name that can be guessed.
    after: parcel = slot.
    reference: release();
    with_context: |
      release();
                      messenger.sendReturnNotice(parcel.recipient());
    no_context: |
      release();
                      messenger.notifySender(parcel);
