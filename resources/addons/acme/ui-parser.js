// Acme prints a tool's output between BEGIN and END, so this parser has state: one instance reads one run.
export function createStdoutParser() {
  let calls = 0
  let output

  function result(ts, isError) {
    const entry = { kind: 'tool_result', ts, toolUseId: `call-${calls}`, content: output.join('\n'), isError }
    output = undefined
    return entry
  }

  return {
    push(line, ts) {
      const [word, name, ...rest] = line.split(' ')
      if (output && word === '|') {
        output.push(line.slice(2))
        return []
      }
      if (output && word === 'END') return [result(ts, false)]
      if (word === 'SAY') return [{ kind: 'assistant', ts, text: line.slice(4) }]
      if (word === 'DONE') return [{ kind: 'result', ts }]
      if (word !== 'BEGIN') return [{ kind: 'stdout', ts, text: line }]
      output = []
      // A tool's name and input choose its card.
      const input = name === 'read' ? { path: rest.join(' ') } : { pattern: rest.join(' ') }
      return [{ kind: 'tool_call', ts, name, input, toolUseId: `call-${++calls}` }]
    },

    // The agent exited in the middle of a tool.
    flush: (ts) => (output ? [result(ts, true)] : []),
  }
}
