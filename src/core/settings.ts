import { z } from 'zod'
import { anyCaseEnum, anyCaseObject } from './any-case.ts'

export const THEMES = ['system', 'dark', 'light'] as const

export const agentSettings = anyCaseObject({
  /** The program, when it is not on the PATH. */
  path: z.string().trim().min(1).optional(),
  /** They go before the arguments that Signalbox adds. */
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).optional(),
})
export type AgentSettings = z.infer<typeof agentSettings>

export const settings = anyCaseObject({
  theme: anyCaseEnum(THEMES).default('system'),
  /** An agent with nothing to do exits after this long, and resumes with the next prompt. At most a week. */
  idleMinutes: z.number().positive().max(10_080).default(10),
  agents: z.record(z.string(), agentSettings).default({}),
})
export type Settings = z.infer<typeof settings>
