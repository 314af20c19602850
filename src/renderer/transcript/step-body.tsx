import type { ReactNode } from 'react'
import { textOf } from '#core/transcript/content.ts'
import type { StepItem } from '#core/transcript/item.ts'
import { LongText } from '../ui/long-text.tsx'

export function StepBody({ step, children }: { step: StepItem; children: ReactNode }) {
  const result = step.observation ? textOf(step.observation.content) : (step.progress ?? step.decision?.reason)
  return (
    <div className="stack">
      {step.action && <LongText className="boxed" label="Request" text={JSON.stringify(step.action, null, 2)} />}
      {children}
      {result && <LongText className="boxed" label="Result" text={result} />}
    </div>
  )
}
