import './cards.css'
import { type ReactNode, Suspense, useLayoutEffect, useMemo, useState, useSyncExternalStore } from 'react'
import { ErrorBoundary } from 'react-error-boundary'
import { messageOf } from '#core/result.ts'
import type { StepItem } from '#core/transcript/item.ts'
import { choose } from './choose.ts'
import { eventsOf, eventsShown } from './events.ts'
import { Explanation } from './explanation.tsx'
import { FALLBACKS } from './fallbacks/index.ts'
import { NotRun } from './not-run.tsx'
import type { Registry } from './registry.ts'

const NONE_THROWN: ReadonlyMap<string, string> = new Map()

/** The errors of the bodies that threw. They are forgotten when the step moves on, which may be what one lacked. */
function useThrown(step: StepItem) {
  const phase = `${step.id} ${step.state} ${step.action?.kind} ${step.observation?.kind}`
  const [known, setKnown] = useState({ phase, thrown: NONE_THROWN })
  const thrown = known.phase === phase ? known.thrown : NONE_THROWN
  const add = (key: string, error: unknown) => setKnown({ phase, thrown: new Map(thrown).set(key, messageOf(error)) })
  return { phase, thrown, add }
}

function Placed({ onPlaced, children }: { onPlaced(placed: boolean): void; children: ReactNode }) {
  useLayoutEffect(() => {
    onPlaced(true)
    return () => onPlaced(false)
  }, [onPlaced])
  return children
}

/** Nested steps as a body is offered them, and as they are drawn if it leaves them out. */
function useNestedSteps(steps: ReactNode): [offered: ReactNode, leftOut: ReactNode] {
  const [placed, setPlaced] = useState<boolean>()
  // A body's effects run before this one, so by now it has had its chance.
  useLayoutEffect(() => setPlaced((known) => known ?? false), [])
  if (!steps) return [undefined, undefined]
  const offered = <Placed onPlaced={setPlaced}>{steps}</Placed>
  return [offered, placed === false && steps]
}

/** The body of a step's card, drawn by the first visualizer that can. */
export function Dispatcher({ registry, step, children }: { registry: Registry; step: StepItem; children?: ReactNode }) {
  const registrations = useSyncExternalStore(registry.subscribe, registry.list)
  const whole = useMemo(() => eventsOf(step), [step])
  const events = useMemo(() => eventsShown(step, whole), [step, whole])
  const { phase, thrown, add } = useThrown(step)
  const choice = useMemo(
    () => choose([...registrations, ...FALLBACKS], events, thrown),
    [registrations, events, thrown],
  )
  const [offered, leftOut] = useNestedSteps(children)

  const { chosen } = choice
  return (
    <div className="card stack" data-visualizer={chosen?.visualizer.id}>
      {chosen && (
        <ErrorBoundary
          key={chosen.key}
          resetKeys={[phase]}
          fallback={null}
          onError={(error) => {
            add(chosen.key, error)
            chosen.onThrow?.(error)
          }}
        >
          <Suspense fallback={<p className="muted">Loading…</p>}>
            <chosen.visualizer.Body {...events} state={step.state} progress={step.progress}>
              {offered}
            </chosen.visualizer.Body>
          </Suspense>
        </ErrorBoundary>
      )}
      {!chosen && thrown.size > 0 && <p className="error">This could not be drawn. The raw log has it.</p>}
      {leftOut}
      <NotRun step={step} />
      <Explanation choice={choice} events={whole} />
    </div>
  )
}
