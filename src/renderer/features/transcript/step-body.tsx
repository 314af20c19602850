import type { ReactNode } from 'react'
import type { StepItem } from '#core/transcript/item.ts'
import { Dispatcher } from '../../visualizers/dispatcher.tsx'
import { registry } from '../../visualizers/index.ts'

export function StepBody({ step, children }: { step: StepItem; children: ReactNode }) {
  return (
    <Dispatcher registry={registry} step={step}>
      {children}
    </Dispatcher>
  )
}
