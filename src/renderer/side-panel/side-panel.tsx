export { PlanPanel as SidePanel } from '../plan/plan-panel.tsx'
