export const CAPABILITIES = [
  'file_read',
  'file_write',
  'file_search',
  'bash_execute',
  'web_search',
  'web_fetch',
  'code_analysis',
  'git_operations',
] as const

export type AdapterCapability = (typeof CAPABILITIES)[number]

/** What any agent with file tools and a shell can do. */
export const CODING: AdapterCapability[] = CAPABILITIES.filter((name) => !name.startsWith('web_'))
