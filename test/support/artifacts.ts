export const artifact = (title, ...actions) =>
  `<boltArtifact id="work" title="${title}">\n${actions.join('\n')}\n</boltArtifact>`

export const file = (path, content) => `<boltAction type="file" filePath="${path}">\n${content}\n</boltAction>`
export const shell = (command) => `<boltAction type="shell">${command}</boltAction>`
export const start = (command) => `<boltAction type="start">${command}</boltAction>`

/** The start of an artifact, up to the middle of a file. */
export const cutInFile = (path, content, ...before) =>
  `<boltArtifact id="cut" title="Cut short">\n${before.join('\n')}\n<boltAction type="file" filePath="${path}">\n${content}`

/** Serves `index.html` on a free loopback port, and says where. */
export const SERVER = `import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'

const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end(readFileSync('index.html')))
server.listen(0, '127.0.0.1', () => console.log('Serving on http://127.0.0.1:' + server.address().port))`
