import { createOpencodeAdapter } from './family.ts'

export const opencodeAdapter = createOpencodeAdapter({
  id: 'opencode_local',
  name: 'opencode',
  command: 'opencode',
  install: { command: 'npm install -g opencode-ai', url: 'https://opencode.ai/docs' },
  configFolders: ['.opencode'],
  sites: ['opencode.ai', '*.opencode.ai'],
})
