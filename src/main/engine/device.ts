import type { Device, Settings } from '../../shared/settings'
import type { Model } from '../checkpoint/model'

export class DeviceChooser {
  constructor(private readonly wanted: Settings['device']) {}
  async choose(model: Model): Promise<{ device: Device; note?: string }> {
    void model
    return { device: this.wanted === 'auto' ? 'cpu' : this.wanted }
  }
  explain(error: unknown): unknown {
    return error
  }
  endJob(): void {}
}
