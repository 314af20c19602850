// The records of a Codex history from before it numbered them.

const record = (type, payload) => ({ timestamp: '2026-02-01T09:00:00Z', type, payload })

export const meta = (payload) => record('session_meta', payload)
export const event = (type, more?) => record('event_msg', { type, ...more })
export const item = (type, more?) => record('response_item', { type, ...more })
export const call = (call_id, name, input) => item('function_call', { call_id, name, arguments: JSON.stringify(input) })
export const output = (call_id, text) => item('function_call_output', { call_id, output: text })
