import type { Mode } from '../policy/request.ts'

export const SANDBOX_CHOICES = ['in-auto', 'always', 'never'] as const
export type SandboxChoice = (typeof SANDBOX_CHOICES)[number]

/** Whether a session in this mode is to be confined. */
export function wantsSandbox(choice: SandboxChoice, mode: Mode): boolean {
  return choice === 'always' || (choice === 'in-auto' && mode === 'auto')
}
