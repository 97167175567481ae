import { layOutWithDagre } from '../model/dagre-layout.js'
import type { LayoutInput } from '../model/geometry.js'

self.onmessage = ({ data }: MessageEvent<LayoutInput>) => self.postMessage(layOutWithDagre(data))
