import { PIXEL } from './pixel.ts'

/** Makes the records of one Claude Code history, a second apart. */
export function claudeRecords(sessionId = '5e551000-0000-4000-8000-000000000001', cwd = '/srv/store-front') {
  let count = 0
  function record(type, more) {
    const timestamp = new Date(Date.UTC(2026, 2, 4, 10, 0, ++count)).toISOString()
    return {
      type,
      uuid: `${sessionId}-${count}`,
      timestamp,
      sessionId,
      cwd,
      entrypoint: 'cli',
      isSidechain: false,
      ...more,
    }
  }
  const usage = { input_tokens: 10, output_tokens: 2, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 }
  const assistant = (block) => record('assistant', { message: { id: `msg-${count}`, content: [block], usage } })
  const user = (content, more?) => record('user', { message: { role: 'user', content }, ...more })

  return {
    sessionId,
    record,
    user,
    picture: (text) =>
      user([
        { type: 'image', source: { media_type: 'image/png', data: PIXEL } },
        { type: 'text', text },
      ]),
    reply: (text) => assistant({ type: 'text', text }),
    call: (id, name, input) => assistant({ type: 'tool_use', id, name, input }),
    result: (id, content, toolUseResult?) =>
      user([{ type: 'tool_result', tool_use_id: id, content }], { toolUseResult }),
    inSubagent: (agentId, records) => records.map((each) => ({ ...each, isSidechain: true, agentId })),
  }
}
