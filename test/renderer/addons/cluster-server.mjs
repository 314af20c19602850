// An MCP server that stands for a cluster. JSON-RPC, a message a line.
import { createInterface } from 'node:readline'

const tools = {
  kubectl_apply: ({ namespace }) =>
    `deployment.apps/web-${namespace} configured\nservice/web unchanged\ningress.networking.k8s.io/shop created\n`,
  kubectl_get: () => 'Three pods are running.',
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'cluster', version: '1' },
  }),
  'tools/list': () => ({
    tools: Object.keys(tools).map((name) => ({ name, description: name, inputSchema: { type: 'object' } })),
  }),
  'tools/call': ({ name, arguments: input }) => ({ content: [{ type: 'text', text: tools[name](input) }] }),
}

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line)
  const answer = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
