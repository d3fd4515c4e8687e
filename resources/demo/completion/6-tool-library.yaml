repository: tool-library
language: csharp
file: Lending/LoanDesk.cs
source: |
  using System;

  namespace Lending
  {
      public class LoanDesk
      {
          private readonly Inventory _inventory;
          private readonly Ledger _ledger;

          public LoanDesk(Inventory inventory, Ledger ledger) =>
              (_inventory, _ledger) = (inventory, ledger);

          public Loan Lend(Member member, string tag, DateOnly today)
          {
              Tool tool = _inventory.FindByTag(tag);
              var loan = new Loan(member, tool, today.AddDays(7));
              _inventory.MarkOut(tool);
              _ledger.Open(loan);
              return loan;
          }

          public void TakeBack(Loan loan, DateOnly today)
          {
              _inventory.MarkIn(loan.Tool);
              decimal fee = Fees.ForLateReturn(loan.Due, today);
              _ledger.Close(loan, fee);
          }
      }
  }
other_files:
  Lending/Inventory.cs: |
    public Tool FindByTag(string tag) => _tools[tag.Trim()];

    public void MarkOut(Tool tool) => _onShelf.Remove(tool);

    public void MarkIn(Tool tool) => _onShelf.Add(tool);
  Lending/Ledger.cs: |
    public record Loan(Member Member, Tool Tool, DateOnly Due);

    public class Ledger
    {
        public void Open(Loan loan) => _current.Add(loan);

        public void Close(Loan loan, decimal fee)
        {
            _current.Remove(loan);
            loan.Member.Balance -= fee;
        }
    }
  Lending/Fees.cs: |
    public static class Fees
    {
        public static decimal ForLateReturn(DateOnly due, DateOnly returned) =>
            Math.Max(0, returned.DayNumber - due.DayNumber) * 0.50m;
    }
tasks:
  - shows: A name that can be guessed.
    after: tool = _inventory.
    reference: FindByTag(tag);
    with_context: |
      FindByTag(tag);
                  _inventory.MarkOut(tool);
    no_context: |
      FindByTag(tag);
                  if (tool == null) throw new ArgumentException(tag);
  - shows: Only the spacing differs.
    after: loan = new Loan(
    reference: member, tool, today.AddDays(7));
    with_context: |
      member,tool,today.AddDays(7));
    no_context: |
      member, tool, today.AddDays(14));
                  return loan;
  - shows: The name follows from the prompt.
    after: _inventory.
    reference: MarkIn(loan.Tool);
    with_context: |
      MarkIn(loan.Tool);
                  _ledger.Close(loan, 0);
    no_context: |
      MarkIn(loan.Tool);
              }
  - shows: A special token in the answer.
    after: fee = Fees.
    reference: ForLateReturn(loan.Due, today);
    with_context: |
      <|fim_middle|>ForLateReturn(loan.Due, today);
    no_context: |
      Calculate(loan, today);
  - shows: The name follows from the prompt.
    after: _ledger.
    reference: Close(loan, fee);
    with_context: |
      Close(loan, fee);
              }
          }
    no_context: |
      Close(loan, fee);
              }
