import { z } from 'zod'
import { type AgentRunOptions, type AgentRunResult, createRunner, type OpenSession } from './runner.ts'
import { expecting } from './structured.ts'

export interface PlanningAgentOptions extends Omit<AgentRunOptions, 'prompt'> {
  specs: { id: string; text: string }[]
  /** Anything else that the planner should weigh. */
  prompt?: string
}

const ids = z.array(z.string())

const plan = z.object({
  workstreams: z.array(z.object({ id: z.string(), dependsOn: ids, reason: z.string() })),
  advice: z.array(z.object({ kind: z.enum(['overlap', 'split', 'join']), specs: ids, reason: z.string() })),
})
/** The workstreams are in an order in which they can be built. */
export type Plan = z.infer<typeof plan>

const review = z.object({ ready: z.boolean(), summary: z.string(), openQuestions: z.array(z.string()) })
export type Review = z.infer<typeof review>

const PLANNING = `Several agents will build the specs below side by side, each in a copy of this repository.
Read what you need of the code, and change nothing. List every spec once, in an order in which they can be built.
Give one a dependency only if it needs that spec's result. Under "advice", name the specs that would change the same
files ("overlap"), that are too large for one agent ("split"), or that only make sense together ("join").`

const REVIEW = `An agent will build the spec below in this repository, with nobody to ask.
Read what you need of the code, and change nothing. Say whether the spec is ready for that, and list the questions it
leaves open whose answers would change the result.`

const CONFLICT = `A merge in this folder has stopped on conflicts. Edit the conflicted files so that what both sides
meant to do still holds, and leave no conflict marker. Do not commit, abort the merge, or change anything else.
If the two sides cannot both hold, leave that file as it is and say why.`

/** A dependency must come earlier in the list, which also rules out a cycle. */
function planOf(specs: string[]) {
  return plan.superRefine(({ workstreams, advice }, context) => {
    const placed = new Set<string>()
    for (const { id, dependsOn } of workstreams) {
      if (!specs.includes(id) || placed.has(id)) context.addIssue(`"${id}" is not a spec, or is listed twice.`)
      for (const needed of dependsOn)
        if (!placed.has(needed)) context.addIssue(`"${id}" depends on "${needed}", which is not listed before it.`)
      placed.add(id)
    }
    for (const id of specs) if (!placed.has(id)) context.addIssue(`The spec "${id}" is missing.`)
    for (const id of advice.flatMap((each) => each.specs))
      if (!specs.includes(id)) context.addIssue(`"${id}" is not a spec.`)
  })
}

/** One call in plan mode, whose answer has this shape. */
export function runReadOnly<Data>(
  open: OpenSession,
  shape: z.ZodType<Data>,
  title: string,
  task: string,
  options: Partial<AgentRunOptions> & { cwd: string },
): Promise<AgentRunResult<Data>> {
  const expected = expecting(shape)
  const format = `Answer with one JSON object that fits this schema:\n${JSON.stringify(expected.schema)}`
  const prompt = [task, options.prompt, format].filter(Boolean).join('\n\n')
  return createRunner(open, { title, ...options, prompt, mode: 'plan' }, expected).wait()
}

/** The three jobs that take one call each, written once for every agent. */
export function createSingleCalls(open: OpenSession) {
  return {
    runPlanningAgent({ specs, ...options }: PlanningAgentOptions): Promise<AgentRunResult<Plan>> {
      const listed = specs.map(({ id, text }) => `<spec id=${JSON.stringify(id)}>\n${text}\n</spec>`)
      return runReadOnly(
        open,
        planOf(specs.map(({ id }) => id)),
        'Plan the workstreams',
        [PLANNING, ...listed].join('\n\n'),
        options,
      )
    },

    /** `prompt` is the spec. */
    runSpecReviewAgent: (options: AgentRunOptions): Promise<AgentRunResult<Review>> =>
      runReadOnly(open, review, 'Review a spec', REVIEW, options),

    /** `prompt` says which files conflict, and what each side was for. Edits in the folder pass unasked. */
    runConflictAgent: (options: AgentRunOptions): Promise<AgentRunResult> =>
      createRunner(open, {
        title: 'Settle merge conflicts',
        ...options,
        prompt: `${CONFLICT}\n\n${options.prompt}`,
        mode: 'edits',
      }).wait(),
  }
}
