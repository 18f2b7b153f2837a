/** The Playground's canvas. */

import { mount } from "./canvas.js";
import { ValueMap } from "./valuemap.js";

export default (component) => mount(component, [ValueMap]);
