import { app, protocol, webContents } from 'electron'
import { SANDBOX_SCHEME } from '#core/contract/addresses.ts'

/** An idle parser's process takes about 36 MB, and its largest batch a few hundred more. */
const MAX_MEMORY_KB = 1024 * 1024
const WATCH_MS = 250
/** The watch ends after this long with no sandbox, which is more than one takes to start. */
const QUIET_MS = 10_000

/** No network, no storage and no origin. `eval` is allowed, since running a stranger's code is the whole job. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; worker-src blob:; sandbox allow-scripts"

/** It starts the worker that the app's page sends, and hands it the port. */
const FRAME = `<!doctype html><script>
  addEventListener('message', ({ source, data, ports }) => {
    if (source !== parent) return
    self.worker = new Worker(URL.createObjectURL(new Blob([data], { type: 'text/javascript' })))
    worker.postMessage(null, [...ports])
  })
</script>`

function sandboxProcesses(): Set<number> {
  const pages = webContents.getAllWebContents().filter((page) => !page.isCrashed())
  const frames = pages.flatMap(({ mainFrame }) =>
    mainFrame.frames.filter((frame) => frame.osProcessId !== mainFrame.osProcessId),
  )
  return new Set(frames.filter(({ url }) => url.startsWith(`${SANDBOX_SCHEME}:`)).map((frame) => frame.osProcessId))
}

export function serveSandbox(): void {
  let watch: NodeJS.Timeout | undefined
  let quietLooks = 0

  /** A page cannot limit a frame's memory, and buffers are outside even V8's limit. The page notices the silence. */
  function look(): void {
    const sandboxes = sandboxProcesses()
    quietLooks = sandboxes.size > 0 ? 0 : quietLooks + 1
    if (quietLooks * WATCH_MS > QUIET_MS) clearInterval(watch)
    for (const { pid, memory } of sandboxes.size > 0 ? app.getAppMetrics() : []) {
      if (sandboxes.has(pid) && memory.workingSetSize > MAX_MEMORY_KB) process.kill(pid, 'SIGKILL')
    }
  }

  protocol.handle(SANDBOX_SCHEME, () => {
    clearInterval(watch)
    quietLooks = 0
    watch = setInterval(look, WATCH_MS)
    return new Response(FRAME, { headers: { 'Content-Type': 'text/html', 'Content-Security-Policy': POLICY } })
  })
}
