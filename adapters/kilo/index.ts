import type { AgentDefinition } from '../definition.ts'
import { createOpencodeAdapter } from '../opencode/family.ts'

export const kiloAdapter: AgentDefinition = {
  ...createOpencodeAdapter({
    id: 'kilo_local',
    name: 'Kilo',
    command: 'kilo',
    install: { command: 'npm install -g @kilocode/cli', url: 'https://kilo.ai/docs' },
    configFolders: ['.kilo', '.kilocode'],
    // The older CLI kept its sign-in there.
    secretFolders: ['.kilocode/cli'],
    throwawayState: ['kilo-sandbox-policy'],
    sites: ['kilo.ai', '*.kilo.ai', 'api.kilocode.ai'],
    // Its usage statistics, and the copy of each session that it keeps online.
    needlessSites: ['*.posthog.com', '*.kilosessions.ai'],
  }),
  replaceable: true,
  npmPackage: '@kilocode/cli',
}
