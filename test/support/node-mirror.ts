import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, mkdirSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'

/** Serves a build of Node as nodejs.org does. Its `node` starts the one that the far machine keeps off its PATH. */
export async function startNodeMirror(far) {
  const name = `node-v24.1.0-linux-${process.arch}`
  const folder = far.at('mirror')
  mkdirSync(join(folder, name, 'bin'), { recursive: true })
  cpSync(far.node, join(folder, name, 'bin/node'))
  const archive = execFileSync('tar', ['-cz', '-C', folder, name])
  const files = {
    'SHASUMS256.txt': `${'0'.repeat(64)}  node-v24.1.0-aix-ppc64.tar.gz\n${createHash('sha256').update(archive).digest('hex')}  ${name}.tar.gz\n`,
    [`${name}.tar.gz`]: archive,
  }
  const mirror = { requests: 0, isCorrupt: false }
  const server = createServer(({ url }, response) => {
    mirror.requests++
    const body = files[url.replace('/latest-v24.x/', '')]
    response.end(mirror.isCorrupt && url.endsWith('.gz') ? Buffer.concat([body, Buffer.from('!')]) : body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  return Object.assign(mirror, { url, close: () => void server.close().closeAllConnections() })
}
