// An MCP server with one tool, which answers with text and a picture. JSON-RPC, a message a line.
import { createInterface } from 'node:readline'

const PICTURE = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=='

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'shop', version: '1' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'sales_chart', description: 'Draws sales', inputSchema: { type: 'object' } }],
  }),
  'tools/call': ({ arguments: { region } }) => ({
    content: [
      { type: 'text', text: `Sales in ${region} rose by 4%.` },
      { type: 'image', mimeType: 'image/png', data: PICTURE },
    ],
  }),
}

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line)
  const answer = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
