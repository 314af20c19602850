import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Storefront</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.5 system-ui; background: Canvas }
  main { max-width: 20rem; margin: 2rem auto; padding: 0 1rem }
  input { width: 4rem; font: inherit }
  output { font-weight: 600 }
</style>
<main>
  <h1>Your cart</h1>
  <label>Mugs at $19.99 <input type="number" min="0" value="2"></label>
  <p>Total with tax: <output></output></p>
</main>
<script type="module">
  import { total } from './src/cart/total.js'
  import { format } from './src/money.js'

  const mugs = document.querySelector('input')
  mugs.oninput = () => {
    const lines = [{ cents: 1999, quantity: Number(mugs.value) }]
    document.querySelector('output').value = format(total(lines, 0.0825))
  }
  mugs.oninput()
</script>
</html>`

const SERVER = `import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'

const scripts = ['/src/cart/total.js', '/src/money.js']

const server = createServer(({ url }, response) => {
  const isScript = scripts.includes(url)
  response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html')
  response.end(readFileSync(isScript ? '.' + url : 'index.html'))
})
server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port))`

/** The demo must work with no Node installed. It then names the runtime that it runs on itself. */
function node(): string {
  const windows = process.platform === 'win32'
  const folders = process.env.PATH?.split(delimiter).filter(Boolean) ?? []
  if (folders.some((folder) => existsSync(join(folder, windows ? 'node.exe' : 'node')))) return 'node'
  const quoted = `'${process.execPath.replaceAll("'", windows ? "''" : "'\\''")}'`
  return windows ? `$env:ELECTRON_RUN_AS_NODE=1; & ${quoted}` : `ELECTRON_RUN_AS_NODE=1 ${quoted}`
}

export const PAGE_ARTIFACT = `<boltArtifact id="cart-page" title="A page for the cart">
<boltAction type="file" filePath="index.html">
${PAGE}
</boltAction>
<boltAction type="file" filePath="tools/serve.js">
${SERVER}
</boltAction>
<boltAction type="start">${node()} tools/serve.js</boltAction>
</boltArtifact>`
