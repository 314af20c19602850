// Turns each line that agent.mjs prints into entries of the transcript. It runs in a sandbox, and imports nothing.
/** @import { ParseStdoutLine } from 'signalbox/addon' */

/** @type {ParseStdoutLine} */
export function parseStdoutLine(line) {
  if (!line.startsWith('{')) return [{ kind: 'stdout', text: line }]
  const { event, names, text, tokens } = JSON.parse(line)
  switch (event) {
    case 'listed':
      // A tool's name and input choose its card.
      return [
        { kind: 'tool_call', name: 'glob', input: { pattern: '*' } },
        { kind: 'tool_result', content: names.join('\n') },
      ]
    case 'said':
      return [{ kind: 'assistant', text }]
    case 'done':
      // This ends the turn, and counts its usage.
      return [{ kind: 'result', inputTokens: tokens }]
    default:
      return []
  }
}
