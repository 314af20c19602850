import { afterAll, afterEach, vi } from 'vitest'

// Files share a process, so each leaves it as it was.
afterAll(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
  vi.unstubAllEnvs()
  vi.unstubAllGlobals()
})

if ('window' in globalThis) {
  const { cleanup, configure } = await import('@testing-library/react')
  configure({ asyncUtilTimeout: 45_000 })
  // A tree left mounted can run its effects after the window is gone.
  afterEach(cleanup)
}
