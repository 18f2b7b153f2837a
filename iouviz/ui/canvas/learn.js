/** The lessons' canvas. */

import { mount } from "./canvas.js";
import { Chart } from "./chart.js";
import { Knobs } from "./knobs.js";
import { Presenter } from "./presenter.js";
import { Race } from "./race.js";
import { Steps } from "./steps.js";

export default (component) => mount(component, [Steps, Knobs, Presenter, Chart, Race]);
