repository: bakery-orders
language: typescript
file: src/checkout.ts
source: |
  import { Basket } from "./basket";
  import { OvenPlan } from "./ovenPlan";
  import { Receipt } from "./receipt";

  export interface Customer {
    name: string;
    email: string;
  }

  /** Turns a basket into tomorrow's baking and a receipt. */
  export async function checkout(
    basket: Basket,
    customer: Customer,
    plan: OvenPlan,
  ): Promise<Receipt> {
    if (basket.isEmpty()) {
      throw new Error("Nothing to order");
    }
    const slot = await plan.reserveTrays(basket.trayCount());
    const total = basket.totalPence();
    const receipt = new Receipt(customer.name, total, slot.readyAt);
    await receipt.sendTo(customer.email);
    basket.clear();
    return receipt;
  }
other_files:
  src/basket.ts: |
    isEmpty(): boolean {
      return this.lines.length === 0;
    }

    trayCount(): number {
      return Math.ceil(sum(this.lines.map((line) => line.loaves)) / 6);
    }

    totalPence(): number {
      return sum(this.lines.map((line) => line.loaves * line.pence));
    }

    clear(): void {
      this.lines = [];
    }
  src/receipt.ts: |
    export class Receipt {
      constructor(readonly name: string, readonly pence: number, readonly readyAt: Date) {}

      async sendTo(address: string): Promise<void> {
        await mailer.post(address, render(this));
      }
    }
tasks:
  - shows: An easy task.
    after: if (basket.
    reference: isEmpty()) {
    with_context: |
      isEmpty()) {
          throw new Error("The basket is empty");
        }
    no_context: |
      isEmpty()) {
          throw new Error("Empty basket");
        }
  - shows: The file that defines the name was not retrieved.
    after: slot = await plan.
    reference: reserveTrays(basket.trayCount());
    with_context: |
      reserve(basket.trayCount());
    no_context: |
      schedule(basket);
  - shows: Context supplies the name.
    after: total = basket.
    reference: totalPence();
    with_context: |
      totalPence();
        return new Receipt(customer.name, total, slot.readyAt);
    no_context: |
      total();
        return new Receipt(customer, total, slot);
  - shows: Context breaks the answer, though the needed name is in the prompt.
    after: await receipt.
    reference: sendTo(customer.email);
    with_context: |
      sendTo(customer.name);
        return receipt;
    no_context: |
      sendTo(customer.email);
        return receipt;
  - shows: An easy task.
    after: basket.
    reference: clear();
    with_context: |
      clear();
        return receipt;
      }
    no_context: |
      clear();
        return receipt;
