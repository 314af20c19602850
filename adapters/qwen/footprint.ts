import { type FindFootprint, under } from '../footprint.ts'

const FILES = ['settings.json', 'trustedFolders.json', 'trusted_hooks.json', 'mcpApprovals.json', '.env', 'QWEN.md']
const FOLDERS = ['agents/', 'bin/', 'commands/', 'extensions/', 'hooks/', 'rules/', 'skills/', 'updates/', 'workflows/']
const SITES = ['*dashscope.aliyuncs.com', '*dashscope-intl.aliyuncs.com', 'chat.qwen.ai', 'portal.qwen.ai']

export const footprint: FindFootprint = (env, home) => {
  const folder = env.QWEN_HOME?.replace(/^~/, () => home) || `${home}/.qwen`
  return {
    folders: [folder, ...(env.QWEN_RUNTIME_DIR ? [env.QWEN_RUNTIME_DIR.replace(/^~/, () => home)] : [])],
    settings: under(folder, [...FILES, ...FOLDERS]),
    // It stamps each file of settings with its version, and rewrites its list of extensions.
    housekeeping: ['/qwen-defaults.json', `${folder}/settings.json`, `${folder}/extensions/extension-enablement.json`],
    sites: SITES,
    // Its usage statistics.
    needlessSites: ['*.rum.aliyuncs.com'],
    addressFiles: under(folder, ['settings.json', '.env']),
  }
}
