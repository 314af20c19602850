import { afterEach } from 'vitest'

if ('window' in globalThis) {
  const { cleanup, configure } = await import('@testing-library/react')
  configure({ asyncUtilTimeout: 45_000 })
  // A tree left mounted can run its effects after the window is gone.
  afterEach(cleanup)
}
