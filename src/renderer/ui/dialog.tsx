import { Dialog as Base } from '@base-ui/react/dialog'
import type { ReactNode } from 'react'
import { Button } from './button.tsx'

interface Props {
  title: string
  action: string
  danger?: boolean
  /** The action has nothing to act on. */
  disabled?: boolean
  onSubmit(form: FormData): void
  onClose(): void
  children: ReactNode
}

/** A modal question with one action. It is open for as long as it is rendered. */
export function Dialog({ title, action, danger, disabled, onSubmit, onClose, children }: Props) {
  return (
    <Base.Root open onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="backdrop" forceRender />
        <Base.Popup className="dialog">
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault()
              onSubmit(new FormData(event.currentTarget))
              onClose()
            }}
          >
            <Base.Title>{title}</Base.Title>
            {children}
            <div className="row">
              <Button onClick={onClose}>Cancel</Button>
              <Button type="submit" disabled={disabled} look={danger ? 'danger' : 'primary'}>
                {action}
              </Button>
            </div>
          </form>
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  )
}
