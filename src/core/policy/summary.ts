import { oneLine } from '../text.ts'
import type { PermissionRequest } from './request.ts'

/** The whole request is in the log a few lines before; this names it. */
const SUMMARY_CHARS = 400

/** The summary of a connection is this, and then the site. */
export const CONNECT_TO = 'Connect to '

function describe({ subject, tool }: PermissionRequest): string {
  switch (subject.kind) {
    case 'command':
      return subject.command
    case 'edit':
      return subject.changes.map(({ path }) => path).join(', ')
    case 'read':
      return subject.paths.join(', ')
    case 'web':
      return subject.connection ? CONNECT_TO + subject.target : subject.target
    case 'question':
      return subject.questions.map(({ question }) => question).join(' ')
    case 'form':
      return subject.message
    case 'plan':
      return subject.plan
    case 'tool':
    case 'bookkeeping':
      return tool
  }
}

export function summarise(request: PermissionRequest): string {
  return oneLine(describe(request), SUMMARY_CHARS)
}
