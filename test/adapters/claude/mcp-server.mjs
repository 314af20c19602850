// The smallest MCP server: one tool, which shouts its input back.
import { createInterface } from 'node:readline'

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'demo', version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'shout', inputSchema: { type: 'object', properties: { word: { type: 'string' } } } }],
  }),
  'tools/call': (params) => ({ content: [{ type: 'text', text: params.arguments.word.toUpperCase() }] }),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  const reply = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
}
