import { ok } from '#core/result.ts'
import type { Send } from '../api/api.ts'
import type { Handlers } from '../api/handlers.ts'
import type { Services } from '../services.ts'
import { withoutScratch } from './cleanup.ts'

export function workstreamHandlers({ workstreams, planner }: Services, send: Send) {
  workstreams.onChange((job) => send('job', job))
  workstreams.onRemove((job) => send('jobRemoved', job))
  planner.onChange((view) => send('planned', view))

  return {
    inspectSpecs: (place) => workstreams.inspect(place),
    makeDemoRepository: () => workstreams.makeDemo(),
    loadPreparation: ({ folder }) => workstreams.preparation(folder),
    savePreparation: ({ folder, ...preparation }) => workstreams.setPreparation(folder, preparation),

    latestPlan: (place) => planner.latest(place),
    planSpecs: (request) => planner.run(request),
    stopPlanning: async ({ specsFolder }) => ok(await planner.stop(specsFolder)),
    acceptPlan: ({ plan, ...place }) => planner.accept(place, plan),
    discardPlan: ({ specsFolder }) => planner.discard(specsFolder),

    listJobs: () => ok(workstreams.list()),
    startJob: (request) => workstreams.start(request),
    stopWork: ({ job, id }) => workstreams.stop(job, id),
    retryWork: ({ job, id }) => workstreams.retry(job, id),
    approveWork: ({ job, id }) => workstreams.approve(job, id),
    rejectWork: ({ job, id, comment }) => workstreams.reject(job, id, comment),
    mergeWork: ({ job, id }) => workstreams.merge(job, id),
    workDiff: ({ job, id }) => workstreams.diff(job, id),
    workTexts: ({ job, id, path }) => workstreams.texts(job, id, path),
    async cleanUpJob({ job }) {
      const cleaned = await workstreams.cleanup(job)
      return cleaned.ok ? ok(withoutScratch(cleaned.value)) : cleaned
    },
  } satisfies Partial<Handlers>
}
