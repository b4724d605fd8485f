
// This runs game.wasm, and tells on the page how it ended.
(async program => {
	const note = document.createElement("pre");
	note.setAttribute("role", "alert");
	note.style.cssText = "position: absolute; inset: 0 0 auto; z-index: 1; max-height: 80%; overflow: auto; margin: 0; padding: 1em;" +
		"white-space: pre-wrap; font: 16px/1.4 monospace; color: #eee; background: #111e";
	function say(text) {
		note.textContent = text;
		const holder = document.getElementById("tandem") ?? document.body;
		if (holder != document.body && getComputedStyle(holder).position == "static") holder.style.position = "relative";
		holder.append(note);
	}
	function failed(text) {
		document.title = "failed";
		document.exitPointerLock?.();
		say(text);
	}

	// The end of the output is kept for the page, and all of it goes to the console.
	const decoder = new TextDecoder(), maxOutput = 50_000;
	let output = "", line = "";
	function print(_, bytes) {
		const text = decoder.decode(bytes, {stream: true}), lines = (line + text).split("\n");
		output = (output + text).slice(-maxOutput);
		line = lines.pop();
		if (lines.length) console.log(lines.join("\n"));
		return bytes.length;
	}

	function exited(status) {
		if (status != 0) return failed(`The program has stopped, with exit status ${status}.\n\n${output}`);
		document.title = "done";
		if (!document.querySelector("canvas")) return say(output);
		// The last picture is left clear until somebody tries to play on.
		for (const event of ["keyup", "pointerup"]) addEventListener(event, () => say("The program has ended. Reload the page to run it again."));
	}

	try {
		say("Loading...");
		if (location.protocol == "file:") throw new Error("a browser loads it only from a web server; see the flag -serve of Tandem's command web");
		const go = new Go(), response = await fetch(program);
		if (!response.ok) throw new Error(`${response.url}: ${response.status} ${response.statusText}`);
		const {instance} = await (response.headers.get("Content-Type") == "application/wasm" ?
			WebAssembly.instantiateStreaming(response, go.importObject) : WebAssembly.instantiate(await response.arrayBuffer(), go.importObject));
		go.env = {HOME: tandemFiles(print)};

		// Timers and listeners outlast the program, and a trap comes out of whichever resumed it.
		const resume = go._resume.bind(go);
		function silence() {
			go._scheduledTimeouts.forEach(timer => clearTimeout(timer));
			go._scheduledTimeouts.clear();
			go._resume = () => {};
		}
		go._resume = () => {
			try {
				resume();
			} catch (error) {
				silence();
				if (!go.exited) failed(`The program has crashed: ${error}\n\n${output}`);
			}
		};
		go.exit = status => { silence(); exited(status); };
		note.remove();
		await go.run(instance).catch(error => { if (!go.exited) throw error; });
	} catch (error) {
		failed(`The program cannot run: ${error.message}\n\n${output}`);
	}
})(new URL("game.wasm", document.currentScript.src));
