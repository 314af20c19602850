import { createAcpAdapter } from '../acp/index.ts'

/** It has never been run against the real program. */
export const openHandsAdapter = createAcpAdapter({
  id: 'openhands_local',
  name: 'OpenHands',
  command: 'openhands',
  install: { command: 'uv tool install openhands --python 3.12', url: 'https://github.com/OpenHands/OpenHands-CLI' },
  args: ['acp'],
})
