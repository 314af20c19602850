const folder = '/f'

/** What a store needs before it takes a session whose workspace is `/f`. */
export const WORKSPACE_WRITES = [
  {
    op: 'project',
    project: {
      folder,
      name: 'f',
      trusted: false,
      listed: false,
      sandbox: null,
      mayRunUnconfined: false,
      defaults: { inWorktree: false },
    },
  },
  { op: 'workspace', workspace: { folder, project: folder, kind: 'checkout', branch: null, base: null } },
]
