import { cpus, totalmem } from 'node:os'

/** Prints every figure of the run as one Markdown table. */
export default class TableReporter {
  rows = []

  onTestEnd(_test, { annotations }) {
    for (const { type, description } of annotations) if (type === 'figure') this.rows.push(JSON.parse(description))
  }

  onEnd() {
    const table = [['Work', 'Signalbox', 'Baseline', 'Ratio', 'Target', 'Result'], Array(6).fill('---'), ...this.rows]
    const widths = table[0].map((_, column) => Math.max(...table.map((row) => row[column].length)))
    const lines = table.map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`
    console.log(`\n${lines.join('\n')}\n\n${machine}`)
  }
}
