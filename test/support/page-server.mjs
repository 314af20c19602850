// Serves the files of its folder on loopback, on the port that is its argument, or else on $PORT.
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { basename } from 'node:path'

const server = createServer(async ({ url }, response) => {
  const name = basename(new URL(url, 'http://localhost').pathname) || 'index.html'
  const body = await readFile(name).catch(() => undefined)
  const type = name.endsWith('.js') ? 'text/javascript' : 'text/html'
  response.writeHead(body ? 200 : 404, { 'content-type': `${type}; charset=utf-8` }).end(body)
})
server.listen(Number(process.argv[2] ?? process.env.PORT), '127.0.0.1', () => {
  console.log(`\n  \x1b[32mready\x1b[m\n  Local:  \x1b[34mhttp://localhost:${server.address().port}/\x1b[m`)
})
