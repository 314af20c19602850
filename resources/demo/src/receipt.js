import { price, total } from './cart/total.js'
import { format } from './money.js'

export function receipt(lines, rate) {
  const rows = lines.map((line) => `${line.quantity} × ${line.name}  ${format(price(line))}`)
  return [...rows, `Total  ${format(total(lines, rate))}`].join('\n')
}
