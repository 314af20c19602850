import { sum } from '../money.js'

/** What a line costs before tax, in cents. */
export function price(line) {
  return line.cents * line.quantity
}

/** What the customer pays, in cents. A rate of 0.0825 is a tax of 8.25%. */
export function total(lines, rate) {
  return sum(lines.map((line) => Math.floor(price(line) * (1 + rate))))
}
