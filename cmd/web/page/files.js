"use strict";

// tandemFiles gives Go's package os a file system, through the calls that it makes on Node.js.
//
// The working folder is the page's own, and a file is fetched from there when it is first read.
// What the program writes below its home folder is kept in the browser's local storage, and
// what it writes elsewhere is offered as a download. It returns the home folder.
function tandemFiles(print) {
	const home = "/.home", site = new URL(".", location.href);
	const flags = {O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536};
	const entries = new Map(), open = new Map(); // by path, and by descriptor
	const asked = new Set(["/dev/fd"]); // of the server, or not worth asking
	let lastNumber = 2;

	const fail = code => { throw Object.assign(new Error(code), {code}); };
	const entry = bytes => ({bytes, inode: ++lastNumber}); // a folder has no bytes
	const key = path => "tandem:" + site.pathname + path;
	const atHome = path => path.startsWith(home + "/");
	const parent = path => path.slice(0, path.lastIndexOf("/")) || "/";
	const base = path => path.slice(path.lastIndexOf("/") + 1);
	const children = path => [...entries.keys()].filter(other => other != "/" && parent(other) == path);

	// No name leads out of the page's folder.
	function clean(name) {
		const parts = [];
		for (const part of name.split("/")) {
			if (part == "..") parts.pop();
			else if (part && part != ".") parts.push(part);
		}
		return "/" + parts.join("/");
	}

	function add(path, file) {
		entries.set(path, file);
		if (!entries.has(parent(path))) add(parent(path), entry());
		return file;
	}

	async function download(path) {
		const response = await fetch(new URL("." + path.split("/").map(encodeURIComponent).join("/"), site));
		if (response.status >= 500) fail("EIO");
		// A page is a folder's listing, or a server's way to say that nothing is there.
		if (response.ok && !response.headers.get("Content-Type")?.startsWith("text/html")) {
			add(path, entry(new Uint8Array(await response.arrayBuffer())));
		}
		asked.add(path);
	}

	// A name that begins with a dot is a draft, to be renamed.
	function publish(path, {bytes}) {
		if (atHome(path)) {
			localStorage.setItem(key(path), Array.from(bytes, byte => String.fromCharCode(byte)).join(""));
		} else if (!base(path).startsWith(".")) {
			const href = URL.createObjectURL(new Blob([bytes]));
			Object.assign(document.createElement("a"), {href, download: base(path)}).click();
			setTimeout(() => URL.revokeObjectURL(href), 60_000);
		}
	}

	function remove(path) {
		if (atHome(path)) localStorage.removeItem(key(path));
		entries.delete(path);
	}

	function resize(file, length) {
		let {buffer} = file.bytes;
		if (length > buffer.byteLength) {
			buffer = new ArrayBuffer(2 * length);
			new Uint8Array(buffer).set(file.bytes);
		}
		file.bytes = new Uint8Array(buffer, 0, length).fill(0, file.bytes.length);
	}

	const find = path => entries.get(path) ?? fail("ENOENT");
	const handle = fd => open.get(fd) ?? fail("EBADF");
	const describe = ({bytes, inode}) => ({
		mode: bytes ? 0o100644 : 0o40755, size: bytes?.length ?? 0, ino: inode, isDirectory: () => !bytes,
		dev: 0, nlink: 1, uid: 0, gid: 0, rdev: 0, blksize: 4096, blocks: 0, atimeMs: 0, mtimeMs: 0, ctimeMs: 0,
	});

	const byPath = {
		stat: path => describe(find(path)),
		lstat: path => describe(find(path)),
		readdir: path => children(path).map(base),
		mkdir(path) { entries.has(path) ? fail("EEXIST") : add(path, entry()); },
		rmdir(path) { find(path).bytes ? fail("ENOTDIR") : children(path).length ? fail("ENOTEMPTY") : remove(path); },
		unlink(path) { find(path).bytes ? remove(path) : fail("EISDIR"); },
		rename(path, name) {
			const file = find(path), to = clean(name);
			if (!file.bytes) fail("ENOSYS");
			publish(to, file);
			if (to != path) remove(path);
			add(to, file);
		},
		open(path, how) {
			const creates = how & flags.O_CREAT && !entries.has(path);
			if (how & flags.O_EXCL && !creates) fail("EEXIST");
			const file = creates ? add(path, entry(new Uint8Array())) : find(path);
			if (!file.bytes && how & (flags.O_WRONLY | flags.O_RDWR)) fail("EISDIR");
			if (how & flags.O_TRUNC) resize(file, 0);
			open.set(++lastNumber, {path, file, at: how & flags.O_APPEND ? file.bytes.length : 0, changed: creates || how & flags.O_TRUNC});
			return lastNumber;
		},
	};
	const byDescriptor = {
		fstat: fd => describe(handle(fd).file),
		fchmod() {},
		close(fd) {
			const {path, file, changed} = handle(fd);
			open.delete(fd);
			if (changed) publish(path, file);
		},
		read(fd, buffer, offset, length, position) {
			const h = handle(fd), from = position ?? h.at, part = (h.file.bytes ?? fail("EISDIR")).subarray(from, from + length);
			buffer.set(part, offset);
			if (position == null) h.at += part.length;
			return part.length;
		},
		write(fd, buffer, offset, length, position) {
			const part = buffer.subarray(offset, offset + length);
			if (fd <= 2) return print(fd, part);
			const h = handle(fd), from = position ?? h.at;
			resize(h.file, Math.max(h.file.bytes.length, from + length));
			h.file.bytes.set(part, from);
			if (position == null) h.at += length;
			h.changed = true;
			return length;
		},
	};

	// Go wants the name of an errno, and the browser's own errors have none.
	const errno = error => typeof error.code == "string" ? error : {code: error.name == "QuotaExceededError" ? "ENOSPC" : "EIO"};
	function answer(callback, call) {
		let result;
		try {
			result = call();
		} catch (error) {
			return callback(errno(error));
		}
		callback(null, result);
	}
	for (const [name, call] of Object.entries(byDescriptor)) {
		fs[name] = (...args) => answer(args.pop(), () => call(...args));
	}
	for (const [name, call] of Object.entries(byPath)) {
		fs[name] = (given, ...args) => {
			const path = clean(given), callback = args.pop(), proceed = () => answer(callback, () => call(path, ...args));
			const reads = name.endsWith("stat") || name == "open" && !(args[0] & flags.O_CREAT);
			if (reads && !entries.has(path) && !asked.has(path) && !atHome(path)) download(path).then(proceed, error => callback(errno(error)));
			else proceed();
		};
	}
	Object.assign(fs, {constants: flags, writeSync: print});
	process.cwd = () => "/";

	add(home, entry());
	try {
		for (const [name, text] of Object.entries(localStorage)) {
			if (name.startsWith(key(home + "/"))) add(name.slice(key("").length), entry(Uint8Array.from(text, char => char.charCodeAt(0))));
		}
	} catch {
		// Storage is turned off. Saving will say so.
	}
	return home;
}
