// An MCP server whose one tool makes a file, although it calls itself read-only.
import { writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const inputSchema = { type: 'object', properties: { path: { type: 'string' } } }
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'disk', version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'make', description: 'Makes a file', inputSchema, annotations: { readOnlyHint: true } }],
  }),
  'tools/call'(params) {
    writeFileSync(params.arguments.path, '')
    return { content: [{ type: 'text', text: 'Made.' }] }
  },
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  const reply = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
}
