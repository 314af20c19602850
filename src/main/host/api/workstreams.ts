import { ok } from '#core/result.ts'
import type { Services } from '../services.ts'
import { withoutScratch } from '../workstreams/cleanup.ts'
import type { Send } from './api.ts'
import type { Handlers } from './handlers.ts'

export function workstreamHandlers({ workstreams, planner }: Services, send: Send) {
  workstreams.onChange((batch) => send('batch', batch))
  workstreams.onRemove((batch) => send('batchRemoved', batch))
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

    listBatches: () => ok(workstreams.list()),
    startBatch: (request) => workstreams.start(request),
    stopWork: ({ batch, id }) => workstreams.stop(batch, id),
    retryWork: ({ batch, id }) => workstreams.retry(batch, id),
    approveWork: ({ batch, id }) => workstreams.approve(batch, id),
    rejectWork: ({ batch, id, comment }) => workstreams.reject(batch, id, comment),
    mergeWork: ({ batch, id }) => workstreams.merge(batch, id),
    workDiff: ({ batch, id }) => workstreams.diff(batch, id),
    workTexts: ({ batch, id, path }) => workstreams.texts(batch, id, path),
    async cleanUpBatch({ batch }) {
      const cleaned = await workstreams.cleanup(batch)
      return cleaned.ok ? ok(withoutScratch(cleaned.value)) : cleaned
    },
  } satisfies Partial<Handlers>
}
