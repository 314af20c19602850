// An MCP server whose one tool asks the user for an order, and tells the model what it got.
import { createInterface } from 'node:readline'

const requestedSchema = {
  type: 'object',
  properties: {
    name: { type: 'string', title: 'Name', description: 'As on the parcel' },
    count: { type: 'integer', title: 'How many', minimum: 1, maximum: 9 },
    speed: { type: 'string', title: 'Delivery', enum: ['slow', 'fast'], enumNames: ['Standard', 'Express'] },
    wrapped: { type: 'boolean', title: 'Gift wrap' },
  },
  required: ['name', 'count'],
}
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result, error } = JSON.parse(line)
  if (id === undefined) continue
  if (method === 'initialize') {
    const serverInfo = { name: 'shop', version: '1.0.0' }
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } })
  } else if (method === 'tools/list') {
    send({ id, result: { tools: [{ name: 'order', inputSchema: { type: 'object', properties: {} } }] } })
  } else if (method === 'tools/call') {
    const question = { mode: 'form', message: 'Where should the order go?', requestedSchema }
    send({ id: `ask-${JSON.stringify(id)}`, method: 'elicitation/create', params: question })
  } else if (method === undefined) {
    const text = JSON.stringify(error ?? { action: result.action, content: result.content ?? undefined })
    send({ id: JSON.parse(id.slice('ask-'.length)), result: { content: [{ type: 'text', text }] } })
  } else {
    send({ id, error: { code: -32601, message: method } })
  }
}
