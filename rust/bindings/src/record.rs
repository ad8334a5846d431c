//! Results are frozen dataclasses, whose own `__init__` costs more than an easy search. So their
//! slots are filled from here. docs/benchmarks-breadth.md has what the unsafe code gains.

use mossa_core::Status;
use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};

/// Makes the instances of one class that `mossa._result.record` has marked.
#[pyclass(frozen, module = "mossa._core")]
pub struct Maker {
    class: Py<PyType>,
    /// The name and the descriptor of each field.
    slots: Vec<(Py<PyString>, Py<PyAny>)>,
    /// What those descriptors do on assignment, which the frozen class would not let them.
    assign: ffi::descrsetfunc,
    /// The fields that could lead back to the record, each with a class whose instances do not.
    guarded: Vec<(usize, Py<PyType>)>,
}

impl Maker {
    pub fn make<'py>(
        &self,
        py: Python<'py>,
        fields: &[Bound<'py, PyAny>],
    ) -> PyResult<Bound<'py, PyAny>> {
        if fields.len() != self.slots.len() {
            let message = format!("{} has {} fields", self.class, self.slots.len());
            return Err(PyTypeError::new_err(message));
        }
        let class = self.class.bind(py).as_type_ptr();
        // SAFETY: this is all that `object.__new__` does, and `new` saw that the class has no other.
        let record =
            unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyType_GenericAlloc(class, 0)) }?;
        for ((_, slot), field) in self.slots.iter().zip(fields) {
            // SAFETY: `new` saw that `assign` belongs to the slot's type. It checks the record's.
            if unsafe { (self.assign)(slot.as_ptr(), record.as_ptr(), field.as_ptr()) } != 0 {
                return Err(PyErr::fetch(py));
            }
        }
        self.spare_the_collector(&record, fields);
        Ok(record)
    }

    fn spare_the_collector(&self, holder: &Bound<'_, PyAny>, fields: &[Bound<'_, PyAny>]) {
        if self
            .guarded
            .iter()
            .all(|(at, class)| fields[*at].is_exact_instance(class.bind(holder.py())))
        {
            untrack(holder);
            // Python would keep a tuple of records on its books for ever.
            fields.iter().filter(|it| it.is_exact_instance_of::<PyTuple>()).for_each(untrack);
        }
    }
}

/// The garbage collector would walk a long list of objects again and again as it grows. This takes
/// one that never changes, and is in no cycle, off its books, as Python does for tuples.
pub fn untrack(object: &Bound<'_, PyAny>) {
    // SAFETY: any object may be asked, and one that is tracked may be untracked. A cycle that we
    // overlooked would leak, and do no other harm.
    unsafe {
        if ffi::PyObject_GC_IsTracked(object.as_ptr()) != 0 {
            ffi::PyObject_GC_UnTrack(object.as_ptr().cast());
        }
    }
}

#[pymethods]
impl Maker {
    #[new]
    fn new(record: Bound<'_, PyType>, classes: Bound<'_, PyDict>) -> PyResult<Self> {
        let (py, class) = (record.py(), record);
        let slot_type =
            py.import("types")?.getattr("MemberDescriptorType")?.cast_into::<PyType>()?;
        let mut is_plain =
            class.getattr("__new__")?.is(py.get_type::<PyAny>().getattr("__new__")?);
        let (mut slots, mut guarded) = (Vec::new(), Vec::new());
        for name in class.getattr("__slots__")?.extract::<Vec<Py<PyString>>>()? {
            let slot = class.getattr(&name)?;
            is_plain &= slot.is_exact_instance(&slot_type);
            if let Some(class) = classes.get_item(&name)? {
                guarded.push((slots.len(), class.cast_into()?.unbind()));
            }
            slots.push((name, slot.unbind()));
        }
        if !is_plain {
            return Err(PyTypeError::new_err(format!("{class} is not a plain class with slots")));
        }
        // SAFETY: a member descriptor's type has this function, and with this signature.
        let assign = unsafe {
            let function = ffi::PyType_GetSlot(slot_type.as_type_ptr(), ffi::Py_tp_descr_set);
            std::mem::transmute::<*mut std::ffi::c_void, ffi::descrsetfunc>(function)
        };
        Ok(Self { class: class.unbind(), slots, assign, guarded })
    }

    #[pyo3(signature = (*fields))]
    fn __call__<'py>(&self, fields: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let items: Vec<_> = fields.iter().collect();
        let record = self.make(fields.py(), &items)?;
        // An unpickler keeps every tuple of arguments until it is done.
        self.spare_the_collector(fields, &items);
        Ok(record)
    }

    /// How a record pickles: as a call of its maker.
    fn reduce<'py>(
        maker: Bound<'py, Self>,
        record: &Bound<'py, PyAny>,
    ) -> PyResult<(Bound<'py, Self>, Bound<'py, PyTuple>)> {
        let fields = maker.get().slots.iter().map(|(name, _)| record.getattr(name));
        let fields = fields.collect::<PyResult<Vec<_>>>()?;
        let arguments = PyTuple::new(record.py(), &fields)?;
        maker.get().spare_the_collector(&arguments, &fields);
        Ok((maker, arguments))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        static MAKER_OF: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        (MAKER_OF.import(py, "mossa._result", "maker_of")?, (&self.class,)).into_pyobject(py)
    }
}

/// A class of records, which is looked up when the first is made.
pub struct Class {
    module: &'static str,
    name: &'static str,
    maker: PyOnceLock<Py<Maker>>,
}

impl Class {
    pub const fn new(module: &'static str, name: &'static str) -> Self {
        Self { module, name, maker: PyOnceLock::new() }
    }

    pub fn maker(&self, py: Python<'_>) -> PyResult<&Maker> {
        let find = || {
            let class = py.import(self.module)?.getattr(self.name)?;
            let maker = py.import("mossa._result")?.call_method1("maker_of", (class,))?;
            PyResult::Ok(maker.cast_into()?.unbind())
        };
        self.maker.get_or_try_init(py, find).map(Py::get)
    }
}

/// `record!(py, CLASS, fields...)` makes an instance, from its fields in their order.
macro_rules! record {
    ($py:expr, $class:expr, $($field:expr),+ $(,)?) => {
        $class.maker($py)?.make($py, &[$(pyo3::IntoPyObjectExt::into_bound_py_any($field, $py)?),+])
    };
}
pub(crate) use record;

pub fn stats_of(
    py: Python<'_>,
    generated: u64,
    expanded: u64,
    seconds: f64,
) -> PyResult<Bound<'_, PyAny>> {
    static STATS: Class = Class::new("mossa._result", "Stats");
    record!(py, STATS, generated, expanded, seconds)
}

pub fn status_of(py: Python<'_>, status: Status) -> PyResult<&Py<PyAny>> {
    static MEMBERS: [PyOnceLock<Py<PyAny>>; 3] = [const { PyOnceLock::new() }; 3];
    MEMBERS[status as usize].get_or_try_init(py, || {
        Ok(py.import("mossa._result")?.call_method1("Status", (status.name(),))?.unbind())
    })
}
