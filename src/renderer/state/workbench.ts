// The window's one connection to the workbench.
import { connect, type Client } from '../../shared/client'

export let workbench: Client

export async function connectWorkbench(): Promise<void> {
  workbench = await connect()
}
