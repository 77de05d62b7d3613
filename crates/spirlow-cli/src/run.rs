//! `spirlow run`

use std::path::Path;
use std::time::Duration;

use spirlow::reflection::{ArgumentKind, Kernel};
use spirlow::{Binary, Reflection};
use spirlow_runtime::{Device, Launch, Value};

use crate::compile::{Job, read_binary};
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::table::printable;
use crate::{args, npy, output, restart};

pub fn main(args: &args::Run) -> Result {
    restart::for_pocl();
    let (device, binary) = open_and_compile(args)?;
    let kernel = choose_kernel(&binary.reflection, args.kernel.as_deref())?;
    let values = args.arguments.iter().enumerate().map(|(index, argument)| read_value(index, argument));
    let mut launch = device.prepare(&binary, &kernel.name, args.grid, &values.collect::<Result<Vec<_>>>()?)?;
    launch.run()?;

    let mut results = Vec::new();
    for (index, _) in kernel.arguments.iter().enumerate().filter(|(_, it)| it.kind == ArgumentKind::Memref) {
        results.push((args.out_dir.join(format!("arg{index}.npy")), npy::write(&launch.read(index)?)));
    }
    let timing = args.repeat.map(|count| time(&mut launch, count)).transpose()?;

    std::fs::create_dir_all(&args.out_dir)
        .map_err(|error| Failure::Message(format!("cannot make the folder {}: {error}", args.out_dir.display())))?;
    output::write_all(&results.iter().map(|(path, bytes)| (path.as_path(), &bytes[..])).collect::<Vec<_>>())?;
    timing.map_or(Ok(()), |timing| {
        output::print(&format!("{} on {}: {timing}\n", printable(&kernel.name), device.info().name))
    })
}

fn open_and_compile(args: &args::Run) -> Result<(Device, Binary)> {
    let input = Input::read(&args.file)?;
    if input.is_spirv() {
        let binary = read_binary(&input, &args.options)?;
        return Ok((Device::open(binary.reflection.api, args.device.as_deref())?, binary));
    }
    let mut job = Job::new(input, &args.options)?;
    let device = Device::open(job.api()?, args.device.as_deref())?;
    job.options = job.options.device(device.info().profile.clone());
    Ok((device, job.compile()?))
}

fn choose_kernel<'a>(reflection: &'a Reflection, name: Option<&str>) -> Result<&'a Kernel> {
    let names = || printable(&reflection.kernels.iter().map(|kernel| &*kernel.name).collect::<Vec<_>>().join(", "));
    match (name, &reflection.kernels[..]) {
        (_, []) => Err("the module has no kernel to run".into()),
        (None, [only]) => Ok(only),
        (None, _) => Err(format!("there are several kernels; pick one with --kernel: {}", names())),
        (Some(name), _) => reflection
            .kernel(name)
            .or_else(|| reflection.kernel(name.strip_prefix('@')?))
            .ok_or_else(|| format!("there is no kernel '{name}'; there are: {}", names())),
    }
    .map_err(Failure::Message)
}

fn read_value(index: usize, argument: &Path) -> Result<Value> {
    if let Some(number) = argument.to_str().and_then(number) {
        return Ok(number);
    }
    let refuse = |problem: String| Failure::Message(format!("argument {index}: {}: {problem}", argument.display()));
    let array = npy::read(argument).map_err(|problem| match argument.exists() || argument.extension().is_some() {
        true => refuse(problem),
        false => refuse("it is not a number, true, false, or a .npy file that exists".into()),
    });
    array.map(Value::Array)
}

fn number(text: &str) -> Option<Value> {
    let text = text.trim().to_lowercase();
    let (sign, digits) = text.strip_prefix('-').map_or((1, text.as_str()), |digits| (-1, digits));
    let hexadecimal =
        || u64::from_str_radix(digits.strip_prefix("0x")?, 16).ok().map(|number| sign * i128::from(number));
    let integer = text.parse().ok().or_else(hexadecimal).or_else(|| text.parse::<bool>().ok().map(i128::from));
    integer.map(Value::Int).or_else(|| text.parse().ok().map(Value::Float))
}

/// The first launch has warmed the device up. Each of these starts from the arguments that were given.
fn time(launch: &mut Launch, count: u32) -> Result<String> {
    let once = |_| launch.reset().and_then(|()| launch.run());
    let mut times = (0..count).map(once).collect::<std::result::Result<Vec<Duration>, _>>()?;
    times.sort();
    let [least, median, most] = [0, times.len() / 2, times.len() - 1].map(|rank| times[rank].as_secs_f64() * 1e3);
    Ok(format!("median {median:.4} ms, min {least:.4} ms, max {most:.4} ms over {count} runs, by the device's clock"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_and_python_write_them() {
        let integers = [
            ("-7", -7),
            ("0xFF", 255),
            ("-0x10", -16),
            ("True", 1),
            ("false", 0),
            ("18446744073709551615", u64::MAX.into()),
        ];
        integers.into_iter().for_each(|(text, value)| assert_eq!(number(text), Some(Value::Int(value)), "{text}"));
        let floats = [("2.5", 2.5), ("1e-05", 1e-5), ("-inf", f64::NEG_INFINITY)];
        floats.into_iter().for_each(|(text, value)| assert_eq!(number(text), Some(Value::Float(value)), "{text}"));
        ["1.npy", "2,5", ""].into_iter().for_each(|text| assert_eq!(number(text), None, "{text}"));
    }
}
