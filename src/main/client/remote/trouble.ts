import type { HostStatus } from '#core/contract/hosts.ts'

/** Why a host cannot be reached. */
export type Trouble = Omit<Extract<HostStatus, { state: 'unreachable' }>, 'state'>

/** It may pass by itself. */
export const passing = (problem: string): Trouble => ({ problem, retries: true })

/** The user has to do something first. */
export const lasting = (problem: string): Trouble => ({ problem, retries: false })
