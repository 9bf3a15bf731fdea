import{card as Fe,empty as Ue,html as j,label as Xe,number as Be,openToolForm as ee,readable as qe,useRemote as Ge}from"../greenroom.js";var He={enrolled:"",sent:"&draftStatus=sent",replied:"&outcome=replied",bounced:"&outcome=bounced",unsubscribed:"&outcome=unsubscribed"};async function L(e,n){let{campaigns:o,next_cursor:a}=await e.read("list_campaigns",n&&{cursor:n}),t=a?(await L(e,a)).campaigns:[];return{campaigns:[...o,...t]}}function te({workspace:e}){let[n,o]=Ge(e,()=>Promise.all([L(e),e.read("get_campaign_results")])),t=j`<button class="primary" onClick=${()=>ee(e,"create_campaign",{title:"New campaign",action:"Create campaign"})}>New campaign</button>`;function s({id:l,...c},i){let{name:r,...f}=c,p=j`
      <button class="small" onClick=${()=>ee(e,"update_campaign",{title:"Edit campaign",fields:Object.keys(c),editing:c,fixed:{campaignId:l}})}>Edit</button>`,h=([g,b])=>j`
      <a href=${e.href(`influencers?campaignId=${l}${b}`)}>
        <b>${Be(i?.[g]??0)}</b><small>${Xe(g)}</small>
      </a>`;return Fe({title:r,actions:p},j`<div class="stack">
        <div class="campaign-results">${Object.entries(He).map(h)}</div>
        ${qe(f)}
      </div>`)}function m([{campaigns:l},{results:c}]){let i=({id:r})=>c.find(f=>f.campaignId===r);return l.length?j`<div class="stack narrow">
      <div class="row lead">
        <p class="muted">A campaign's brief tells the agent what to write.</p>
        ${t}
      </div>
      ${l.map(r=>s(r,i(r)))}
    </div>`:Ue("send","No campaigns yet","A campaign's brief tells the agent what to write.",t)}return o??m(n)}import{badge as ae,html as I,number as ze,only as Je,readable as Qe}from"../greenroom.js";import{confirmDanger as We,count as Ve,html as W,openDialog as Ke,toast as Ye}from"../greenroom.js";var ne=(e,{id:n,notes:o},a,t)=>e.act("answer_check",{influencerId:n,notes:o,mayContact:a},t),oe=({handle:e,notes:n})=>W`<p class="option"><span><small>Notes on @${e}</small>${n}</span></p>`;function V(e,n,o){let a=[...n],t=n.length>1?Ve(n.length,"influencer"):`@${n[0].handle}`;async function s(){for(;a.length;a.shift())await ne(e,a[0],!0,{wait:a.length===1});Ye(`${t} may be contacted.`),o?.()}Ke({title:`May ${t} be contacted?`,action:"Allow contact",deliberate:!0,submit:s,body:()=>W`${n.map(oe)}<p>Email that is already approved will be sent.</p>`})}function D(e,n){if(!n.needs_check)return n.notes&&oe(n);let o=()=>We({title:`Do not contact @${n.handle}?`,text:"They are graded X, and nothing that is waiting for them is sent.",action:"Grade X",submit:()=>ne(e,n,!1)});return W`<div class="notice warn stack check">
    <b>Nothing goes to @${n.handle} until someone answers this note.</b>
    <q>${n.notes??"The note has been removed."}</q>
    <div class="row">
      <button type="button" onClick=${()=>V(e,[n])}>May be contacted</button>
      <button type="button" class="danger" onClick=${o}>Do not contact</button>
    </div>
  </div>`}var Ze={model:"the model",template:"a template, not a model",agent:"the agent"},se={matches:({proposal_data:e})=>Array.isArray(e.variants)&&"influencer"in e,choices:()=>({variant:1}),keys:({proposal:e,choose:n})=>Object.fromEntries(e.proposal_data.variants.map((o,a)=>[a+1,()=>n({variant:a+1})])),preview:tt,editor({proposal:e,schema:n,choices:o}){let{variants:a,subject:t}=e.proposal_data,s=t===null?["text"]:["subject","text"];return{schema:{...Je(n,s),required:s},initial:{subject:t,text:a[o.variant-1]}}}},et=({proposal_data:e,result:n})=>e.variants.indexOf(n?.text)+1;function tt({workspace:e,proposal:n,choices:o,choose:a}){let{influencer:t,campaign:s,to:m,subject:l,variants:c,grade:i,generator:r}=n.proposal_data,{from:f,signature:d,note:p,notes:h,held:g}=n.proposal_data,b=!!a&&t.needs_check,y=et(n),v=n.status==="executed"?"Sent":"Approved",u=t.followers!==null&&`${ze(t.followers)} followers`,$=[t.name,`@${t.handle}`,u,i&&`grade ${i}`],w=(k,C)=>I`<label class="option">
    ${a&&I`<input type="radio" name="variant" checked=${o.variant===C+1}
        onInput=${()=>a({variant:C+1})} />`}
    <span><small>Variant ${C+1} ${y===C+1&&ae("sent",v)}</small>${k}</span>
  </label>`;return I`
    ${p&&I`<p class="notice warn">${p}</p>`}
    ${a&&g&&!b&&I`<p class="notice warn">${g}</p>`}
    ${D(e,{...t,notes:h,needs_check:b})}
    ${Qe({to:$.filter(Boolean).join(" · "),by:m?`Email to ${m}`:"Instagram DM, which you send by hand",...f&&{from:f},campaign:s.name,...l&&{subject:l}})}
    <fieldset class="variants">
      <legend>Written by ${Ze[r]}</legend>
      ${c.map(w)}
    </fieldset>
    ${d&&I`<p class="option"><span><small>Signature</small>${d}</span></p>`}
    ${n.result?.text&&!y&&I`<p class="option">
        <span><small>The reviewer's text ${ae("sent",v)}</small>${n.result.text}</span>
      </p>`}`}import{confirmDanger as $t,empty as bt,html as N,moment as wt,openDialog as yt,toast as vt}from"../greenroom.js";import{card as nt,count as ot,html as O,useEffect as at,usePager as st,useRemote as it}from"../greenroom.js";function _(e,n,{intro:o,none:a,actions:t}){let s=st(),m=f=>e.read("list_deliveries",f),[l,c]=it(e,m,{state:n,after:s.cursor});at(()=>{s.cursor&&l&&!l.deliveries.length&&!l.next&&s.reset()},[l]);function i(f){let{influencerId:d,campaignId:p,handle:h,name:g,campaign:b,to:y,subject:v,text:u}=f,{error:$,waiting:w}=f,k={title:g?`${g} (@${h})`:`@${h}`,about:[b,y].filter(Boolean).join(" · ")};return O`<div key="${d}/${p}">${nt(k,O`
      <div class="stack">
        ${$&&O`<p class="notice bad">${$}</p>`}
        ${w&&!f.needs_check&&O`<p class="notice warn">${w}</p>`}
        ${n!=="sent"&&D(e,{...f,id:d})}
        <p class="option"><span>${v&&O`<small>${v}</small>`}${u}</span></p>
      </div>
      <footer>${t(f,{influencerId:d,campaignId:p})}</footer>`)}</div>`}function r({deliveries:f,held:d,next:p}){let h=d>0&&O`<p class="notice warn">
        Held back by grade X, an unanswered note, a freeze or leaving the campaign: ${ot(d,"message")}.
      </p>`;return!f.length&&!p?[h,a,s.view(null)]:O`<div class="stack narrow">
      <p class="muted">${o}</p>
      ${h}
      ${f.map(i)}
      ${s.view(p)}
    </div>`}return c??r(l)}import{badge as ie,closeDialogs as re,confirmDanger as le,html as T,moment as dt,number as mt,openDialog as ut,readable as pt,twoLines as ht,useRemote as ft}from"../greenroom.js";import{only as rt,openForm as lt}from"../greenroom.js";var ct=["handle","name","email","followers","grade","category","bio","notes"];async function F(e,n){let{input:o}=await e.get("forms/add_influencer");for(let t of["handle","email"])o.properties[t].format="text";let a=t=>e.act("update_influencer",{...t,influencerId:n.id,liftX:n.grade==="X"});lt({title:n?`Edit @${n.handle}`:"Add an influencer",action:"Save",schema:rt(o,ct),initial:n,submit:t=>n?a(t.changes()):e.act("add_influencer",t.values())})}var ce={unsubscribed:"This address has unsubscribed",imported:"This address opted out in an imported list",graded:"This address belongs to someone graded X",bounced:"Mail to this address bounced"},gt={reply:["Reply","good"],auto_reply:["Automatic reply",null],bounce:["Bounce","bad"],unsubscribe:["Unsubscribed","bad"]};function U(e,{id:n,handle:o},a){function t(d){return re(),F(e,d)}function s({handle:d,grade:p}){re();let h=p==="X"?"They stay on the do-not-contact list.":"A later import could add them again. To prevent all contact, grade them X first.";le({title:`Delete @${d}?`,text:`Their details, drafts and replies are erased for good. ${h}`,action:"Delete",submit:()=>e.act("delete_influencer",{influencerId:n}).then(a)})}let m=({email:d,suppressed:p})=>le({title:`Allow email to ${d}?`,text:`${ce[p]}. Allow it only if they asked you to, or the fault is mended.`,action:"Allow email",submit:()=>e.act("allow_address",{influencerId:n})}),l=(d,p)=>e.act("enroll_influencer",{influencerId:n,campaignId:d,enrolled:p}),c=({campaignId:d,campaignName:p,enrolled:h,draftStatus:g,draft:b})=>T`<li>
    ${ht(p,b?.text)}
    ${ie(g,b?.captured?"Captured locally":b?void 0:"No draft")}
    <button type="button" class="small" onClick=${()=>l(d,!h)}>
      ${h?"Take out":"Enrol again"}
    </button>
  </li>`,i=({id:d,kind:p,sender:h,subject:g,text:b,received_at:y})=>T`
    <div class="option" key=${d}>
      <span>
        <small>${ie(null,...gt[p])} ${h} · ${dt(y)} · ${g}</small>
        ${b}
      </span>
    </div>`;function r(d){let{name:p,email:h,followers:g,grade:b,category:y,bio:v,enrollments:u,replies:$}=d;return T`
      ${d.suppressed&&T`<div class="notice warn row lead">
          <span>${ce[d.suppressed]}, so it gets no email.</span>
          ${b!=="X"&&T`<button type="button" class="small" onClick=${()=>m(d)}>Allow again</button>`}
        </div>`}
      ${D(e,d)}
      ${pt({name:p,email:h,followers:mt(g),grade:b,category:y,bio:v})}
      <div class="row">
        <button type="button" onClick=${()=>t(d)}>Edit</button>
        <button type="button" class="danger" onClick=${()=>s(d)}>Delete</button>
      </div>
      ${$.length>0&&T`<h3>Replies</h3>${$.map(i)}`}
      ${u.length>0&&T`<h3>Campaigns</h3><ul class="rows card sample">${u.map(c)}</ul>`}`}function f(){let d=()=>e.read("get_influencer",{influencerId:n}),[p,h]=ft(e,d);return h??r(p)}ut({title:`@${o}`,body:f})}var de="delivery_unknown",me=e=>`It was last approved at ${wt(e)}. Look in your sent mail from then on.`;function ue({workspace:e}){function n({handle:t,error_code:s,resend_to:m,approved_at:l},c){async function i(){await e.act("resend_message",{...c,to:m,approvedAt:l}),vt(m?`The email to @${t} is queued again.`:`The DM to @${t} is under Ready to send again.`)}if(s!==de)return i();let r=`It may have reached @${t}. ${me(l)} Otherwise they could get it twice.`;return $t({title:`Send it again, to ${m}?`,text:r,action:"Send again",submit:i})}let o=({to:t,approved_at:s},m,l)=>yt({title:`Record the email to ${t} as ${l?"sent":"not sent"}?`,body:()=>N`<p>${me(s)} This cannot be changed later.</p>`,action:l?"It was sent":"It was not sent",submit:()=>e.act("resolve_message",{...m,happened:l,approvedAt:s})});function a(t,s){let{influencerId:m,handle:l,error_code:c,resend_to:i,obstacle:r}=t;return N`
      ${r&&N`<small>It cannot be sent again. ${r}</small>`}
      ${c===de&&N`<button onClick=${()=>o(t,s,!0)}>It was sent</button>
          <button onClick=${()=>o(t,s,!1)}>It was not sent</button>`}
      ${r?N`<button onClick=${()=>U(e,{id:m,handle:l})}>Open @${l}</button>`:N`<button class="wraps" onClick=${()=>n(t,s)}>
              ${i?`Send again to ${i}`:"Move to Ready to send"}
            </button>`}`}return _(e,"failed",{intro:"Sending one again is logged as a new approval by you.",none:bt("check","No failed deliveries","An approved message that was cancelled or could not be sent appears here, with the reason."),actions:a})}import{badge as Se,card as Bt,count as ke,empty as _e,html as S,label as qt,labelled as z,number as Ee,searchBox as Gt,select as A,table as Ht,tickBox as Wt,useEffect as Vt,useRemote as xe,useSelection as Kt}from"../greenroom.js";import{count as pe,openForm as Ct,toast as St}from"../greenroom.js";var K=50;function he(e,n,o){async function a(s){let[m,l]=[[...o.ids],s.values().campaign],c=0;for(;m.length;)try{let r={campaignId:l,influencerIds:m.slice(0,K)};await e.act("enroll_influencer",r,{wait:m.length<=K}),m.splice(0,K)}catch(r){let f=m.indexOf(r.details?.influencerId);if(f<0)throw r;m.splice(f,1),c+=1}let i=c?` Left out ${pe(c,"influencer")} that had been deleted.`:"";St(`Enrolled in ${n[l]}.${i}`),o.clear()}let t=Object.keys(n);Ct({title:`Enrol ${pe(o.ids.length,"influencer")}`,intro:!t.length&&"There is no campaign yet. Create one under Campaigns first.",action:"Enrol",schema:{properties:{campaign:{enum:t,names:n}},required:["campaign"]},submit:a})}import{useEffect as kt,useState as _t}from"../greenroom.js";var Et=["search","tier","grade","needsCheck","category","campaignId","draftStatus","outcome","page"];function fe(e){let n=new URLSearchParams(location.hash.split("?")[1]),o=Object.fromEntries(Et.map(t=>[t,n.get(t)??""])),a=Math.max(1,Number.parseInt(o.page,10)||1);return{...o,page:a,campaignId:n.get("campaignId")??e??""}}function ge(e){let[n,o]=_t(()=>fe(e));kt(()=>{let t=()=>o(fe(e));return addEventListener("hashchange",t),()=>removeEventListener("hashchange",t)},[]);function a(t){let s={...n,page:1,...t};s.campaignId||Object.assign(s,{draftStatus:"",outcome:""});let m=Object.entries(s).filter(([c,i])=>c==="page"?i>1:i||c==="campaignId"&&e),l=m.length?`?${new URLSearchParams(m)}`:"";history.replaceState(null,"",location.hash.split("?")[0]+l),o(s)}return[n,a]}import{bar as jt,count as ye,html as G,loading as Pt,number as P,openDialog as Mt,Store as Lt,toast as Ft,useStore as Ut}from"../greenroom.js";import{count as X,html as E,label as xt,labelled as $e,number as q,select as B,table as It}from"../greenroom.js";var Ot=5,Y=500,Tt={"":"Detect the encoding","utf-8":"UTF-8","utf-16":"UTF-16",cp949:"Korean (CP949)",cp1252:"Western (CP1252)"},Dt={ignore:"Not imported",handle:"Instagram handle",link:"Profile URL",...$e(["name","first_name","last_name","email","followers","grade","category"]),...$e(["bio","platform"]),opt_out:"Do not contact",opt_in:"May be contacted"},we=(e,n)=>[e.sheet&&Nt(e.sheet),At(e,n),e.sheet?.rows.length>0&&Rt(e.sheet.rows)];function Nt({source:e,rows:n,opt_outs:o,refused:a,warnings:t,layout:s}){let m=n.filter(i=>i.grade==="X").length,l=o.length,c=[`Read as ${e}.`,s.sheets.length>1&&`The file has ${X(s.sheets.length,"sheet")}.`,m>0&&`${q(m)} will be graded X, do not contact.`,l>0&&`${q(l)} more ${l>1?"addresses":"address"} opted out.`];return E`
    <div>
      <h3>${X(n.length,"row")} ready to import</h3>
      <p class="muted">${c.filter(Boolean).join(" ")}</p>
    </div>
    ${be(a,`${X(a.length,"row")} will be left out`)}
    ${be(t,`${X(t.length,"cell")} to check, in rows that will be imported`)}`}function be(e,n){return e.length?E`<div class="notice warn row-notes">
    <b>${n}</b>
    <ul tabindex="0" aria-label=${n}>
      ${e.slice(0,Y).map(({row:o,cause:a})=>E`<li>Row ${o}: ${a}</li>`)}
      ${e.length>Y&&E`<li>…and ${q(e.length-Y)} more.</li>`}
    </ul>
  </div>`:null}function At({layout:e,choices:n,encoding:o},a){let t=Object.fromEntries((e?.sheets??[]).map(i=>[i,i])),s=Array.from({length:Math.max(10,(e?.header_row??0)+1)},(i,r)=>r?`Titles in row ${r}`:"No row of titles"),m=()=>({sheet:e.sheet,header_row:e.header_row});function l(i,r){let f=Object.entries(n.columns??{}).filter(([,p])=>p!==r),d=r==="ignore"?n.columns:Object.fromEntries(f);return a({choices:{...m(),columns:{...d,[i]:r}}})}let c=({letter:i,title:r,field:f,example:d})=>{let p=r||`Column ${i}`;return E`<div key=${i}>
      <b>${p}</b>
      <small>${d||"Empty"}</small>
      ${B(`Read ${p} as`,f??"ignore",Dt,h=>l(i,h))}
    </div>`};return E`
    <div class="row">
      ${e?.sheets.length>1&&B("Sheet",e.sheet,t,i=>a({choices:{sheet:i}}))}
      ${e&&B("Header",e.header_row,s,i=>a({choices:{...m(),header_row:Number(i)}}))}
      ${!e?.sheet&&B("Encoding",o,Tt,i=>a({encoding:i}))}
    </div>
    ${e&&E`<div class="column-map">${e.columns.map(c)}</div>`}`}function Rt(e){let n=["handle","name","email","followers","grade"].filter(t=>e.some(s=>t in s)),o=t=>s=>t==="followers"?q(s[t]):s[t],a=Object.fromEntries(n.map(t=>[xt(t),o(t)]));return E`<div class="card sample">${It(e.slice(0,Ot),a)}</div>`}var ve=4;function Xt({rows:e,opt_outs:n,chunk_rows:o}){let a=(m,l)=>Array.from({length:Math.ceil(m.length/l)},(c,i)=>m.slice(i*l,(i+1)*l)),t=m=>e.filter(l=>l.grade==="X"===m),s=[...a(t(!0),o/2),...a(t(!1),o)];return[...a(n,o).map(m=>({optOuts:m})),...s.map(m=>({rows:m}))]}function Ce(e){let n=Object.assign(new Lt,{file:null,encoding:"",choices:{}}),o;async function a(l){let c=Symbol();o=c,n.update({...l,sheet:null,problem:null,progress:null});let{file:i,encoding:r,choices:f}=n;if(!i)return;if(i.size>ve*2**20){let h=`The file is over ${ve} MB. Split it, or use greenroom influencers import.`;return n.update({problem:h})}let d=new URLSearchParams({encoding:r,choices:JSON.stringify(f)}),p=await e.request("POST",`sheets?${d}`,i).then(h=>({sheet:h,layout:h.layout}),({message:h,details:g})=>({problem:h,...g?.columns&&{layout:g}}));o===c&&n.update(p)}async function t({target:l}){let c=n.sheet?Xt(n.sheet):[];if(n.file&&!n.sheet&&!n.problem)throw new Error("The file is still being read. Look over the preview, then import it.");if(!c.length)throw new Error("Choose a file that has at least one row to import.");let i={chunks:0,rows:0,created:0,updated:0,unchanged:0,kept:0},r=n.progress??i;for(;r.chunks<c.length&&l.isConnected;){let v=c[r.chunks],u=v===c.at(-1),$=await e.act("import_influencers",v,{wait:u});for(let w of["created","updated","unchanged"])r[w]+=$[w];r.kept+=$.kept_x.length,r.rows+=v.rows?.length??0,r.chunks+=1,n.update({progress:r})}let{rows:f,created:d,updated:p,unchanged:h,kept:g}=r,b=g?` ${P(g)} stay graded X.`:"",y=`${P(d)} new, ${P(p)} updated, ${P(h)} unchanged`;Ft(`Imported ${ye(f,"row")}: ${y}.${b}`)}let s=()=>G`
    <label class="field">
      <span>Spreadsheet</span>
      <input type="file" accept=".csv,.tsv,.txt,.xlsx"
        onChange=${({target:l})=>a({file:l.files[0],choices:{},layout:null})} />
      ${!n.file&&G`<small>
          CSV or XLSX with a column of handles. Rows are matched by handle, so importing twice is
          safe.
        </small>`}
    </label>`;function m(){let{file:l,sheet:c,problem:i,progress:r}=Ut(n);return r?G`<p role="status">
          ${P(r.rows)} of ${ye(c.rows.length,"row")} imported.
        </p>
        ${jt(r.rows/c.rows.length)}`:[s(),i&&G`<p class="notice bad" role="alert">${i}</p>`,l&&!c&&!i&&Pt(),l&&we(n,a)]}Mt({title:"Import influencers",action:"Import",wide:!0,submit:t,body:m})}var Ie=25,Yt={"":"Any tier",...z(["nano","micro","mid","macro","mega"])},zt={"":"Any grade",...Object.fromEntries(["A++","A+","A","B","C","X"].map(e=>[e,e]))},Jt={"":"Any draft",none:"No draft",...z(["pending","approved","sent","rejected","failed"])},Qt={"":"Any outcome",...z(["replied","bounced","unsubscribed"])};function Oe({workspace:e,item:n}){let[[o,a],t]=[ge(n),Kt()],{page:s,...m}=o,l=Object.fromEntries(Object.entries(m).filter(([,u])=>u)),[c,i]=xe(e,()=>Promise.all([L(e),e.read("list_categories"),e.read("list_influencers",{needsCheck:!0,perPage:1})])),[r,f]=xe(e,async u=>({...await e.read("list_influencers",u),page:u.page}),{...l,needsCheck:!!l.needsCheck,page:s,perPage:Ie}),d=u=>$=>a({[u]:$}),p=Math.max(1,Math.ceil((r?.total??0)/Ie));Vt(()=>{r?.page===s&&s>p&&a({page:p})},[r]);async function h(){let u=[];do u.push(await e.read("export_influencers",{after:u.at(-1)?.next}));while(u.at(-1).next);let $=URL.createObjectURL(new Blob(u.map(w=>w.csv),{type:"text/csv"}));Object.assign(document.createElement("a"),{href:$,download:`${e.id}-influencers.csv`}).click(),URL.revokeObjectURL($)}let g={Influencer:u=>S`<div class="person">
      ${Wt(`Select @${u.handle}`,t,u.id)}
      <button class="lines" onClick=${()=>U(e,u,()=>t.remove(u.id))}>
        <b>@${u.handle}</b>
        <small>${[u.name,u.email].filter(Boolean).join(" · ")}</small>
        ${u.needs_check&&S`<small>${Se("pending","Needs a check")} ${u.notes}</small>`}
      </button>
    </div>`,Followers:u=>Ee(u.followers),Tier:u=>u.tier&&qt(u.tier),Grade:u=>u.grade==="X"?Se("rejected","Do not contact"):u.grade,Category:u=>u.category};function b({influencers:u,total:$}){return $?S`${Ht(u,g)}
        <footer class="pager">
          <span class="muted">
            ${ke($,"influencer")}${p>1&&`, page ${s} of ${Ee(p)}`}
          </span>
          <button class="small" disabled=${s===1} onClick=${()=>a({page:s-1})}>
            Previous
          </button>
          <button class="small" disabled=${s>=p} onClick=${()=>a({page:s+1})}>
            Next
          </button>
        </footer>`:Object.keys(l).length?_e("send","Nobody matches","Try a shorter search, or fewer filters."):_e("send","No influencers yet","Import a spreadsheet, or let an agent add them.")}function y(u){let $=(C,H)=>S`<button class="small" onClick=${()=>a({needsCheck:H})}>${C}</button>`,w=r?.influencers.filter(C=>C.needs_check&&t.has(C.id)),k=()=>V(e,w,t.clear);return!u&&!o.needsCheck?null:S`<div class="notice row lead ${u?"warn":""}">
      <span>
        ${u?`Nothing goes to ${ke(u,"influencer")} until someone answers a note.`:"Every note is answered."}
      </span>
      ${w?.length>0&&S`<button class="small" onClick=${k}>Allow contact with ${w.length}</button>`}
      ${o.needsCheck?$("Show everyone",""):$("Show them","yes")}
    </div>`}function v([{campaigns:u},{categories:$},w]){let k=Object.fromEntries(u.map(({id:M,name:Le})=>[M,Le])),C=[...$,o.category].filter(Boolean).map(M=>[M,M]),H=S`
      ${t.ids.length>0&&S`<button class="primary" onClick=${()=>he(e,k,t)}>
          Enrol ${t.ids.length} in a campaign
        </button>`}
      <button onClick=${h}>Export</button>
      <button onClick=${()=>F(e)}>Add</button>
      <button class=${!t.ids.length&&"primary"} onClick=${()=>Ce(e)}>
        Import
      </button>`,Me=Bt({title:"Influencers",about:"Tick people to enrol them in a campaign.",actions:H},S`
      <div class="row filters">
        ${Gt("Search by name, handle, email or URL",o.search,d("search"))}
        ${A("Tier",o.tier,Yt,d("tier"))}
        ${A("Grade",o.grade,zt,d("grade"))}
        ${A("Category",o.category,{"":"Any category",...Object.fromEntries(C)},d("category"))}
        ${A("Campaign",o.campaignId,{"":"Any campaign",...k},d("campaignId"))}
        ${o.campaignId&&A("Draft",o.draftStatus,Jt,d("draftStatus"))}
        ${o.campaignId&&A("Outcome",o.outcome,Qt,d("outcome"))}
      </div>
      ${f??b(r)}`);return S`<div class="stack">${y(w.total)}${Me}</div>`}return i??v(c)}import{ago as Zt,card as en,confirmDanger as tn,empty as nn,html as x,number as Te,only as on,openForm as an,readable as sn,SettingsCard as rn,useRemote as ln}from"../greenroom.js";var De={required:["address","host","password"],properties:{address:{format:"text",title:"Send from",maxLength:254},host:{},port:{type:"integer",description:"Empty means 587, or 465 for TLS."},security:{enum:["starttls","tls"]},username:{description:"Empty means the address."},password:{format:"password",title:"App password",maxLength:500,description:"It is stored encrypted and never shown."},testTo:{format:"text",title:"Send a test to",maxLength:254,description:"Optional."},imap:{type:"boolean",title:"Read replies and bounces",description:"Only answers to mail that was sent from here are stored. Nothing is marked read."},imapHost:{title:"IMAP server",description:"Empty means the same server."},imapPort:{type:"integer",title:"IMAP port",description:"Empty means 993."}}},J={gmail:{name:"Gmail",fields:["address","password","testTo","imap"]},smtp:{name:"an SMTP server",fields:Object.keys(De.properties)},ses:{name:"Amazon SES",fields:["address","testTo"]}};function Ne({workspace:e}){let[n,o]=ln(e,()=>Promise.all([e.read("get_mailbox"),e.get("forms/update_mailbox")])),a=c=>e.act("update_mailbox",Object.fromEntries(Object.entries(c).map(([i,r])=>[i,r??""])));function t(c,i){let{name:r,fields:f}=J[c],d={...i,imap:!!i?.imapHost},p=f.filter(h=>(d[h]??null)!==null);an({title:`Connect ${r}`,intro:`The connection is checked before anything is saved. ${i?"The sender name, signature and daily limit stay as they are.":""}`,action:"Connect",schema:on(De,f),initial:Object.fromEntries(p.map(h=>[h,d[h]])),submit:h=>e.send("PUT","mailbox",{provider:c,...h.values()})})}let s=([c,{name:i}])=>x`<button onClick=${()=>t(c)}>Connect ${i}</button>`,m=()=>tn({title:"Disconnect the mailbox?",text:"Email that is still queued will fail, and new drafts will be Instagram DMs.",action:"Disconnect",submit:()=>e.send("DELETE","mailbox")});function l([{mailbox:c,sentToday:i,inbox:r},f]){if(!c)return nn("send","No mailbox is connected","Connect one to send approved drafts by email. Until then, every draft is an Instagram DM.",x`<div class="row">${Object.entries(J).map(s)}</div>`);let{address:d,provider:p,host:h,port:g,captured:b,dailyLimit:y}=c;return x`<div class="stack narrow">
      ${en({title:"Mailbox",actions:x`
            ${c.imapHost&&x`<button onClick=${()=>e.act("check_replies")}>Check for replies</button>`}
            <button onClick=${()=>t(p,c)}>
              ${h?"Change password or server":"Change address"}
            </button>
            <button class="danger" onClick=${m}>Disconnect</button>`},x`<div class="stack">
        ${b&&x`<p class="notice warn">
            This is a local run, so SES mail is captured and reaches nobody.
          </p>`}
        ${r?.error&&x`<p class="notice bad">Replies are not being read. ${r.error}</p>`}
        ${sn({from:d,through:h?`${h}:${g}`:J[p].name,sentToday:`${Te(i)} of ${Te(y)}`,replies:c.imapHost?`From ${c.imapHost}, ${r?.checked_at?`read ${Zt(r.checked_at)}`:"not read yet"}`:"Not read"})}
      </div>`)}
      <${rn} title="Sending" about="Mail past the daily limit waits for the next day, or until you raise the limit."
        schema=${f.input} values=${c} save=${a} />
    </div>`}return o??l(n)}import{copy as cn,empty as dn,html as mn,toast as un}from"../greenroom.js";function Ae({workspace:e}){async function n(o,a){await e.act("mark_dm_sent",a),un(`The DM to @${o} is marked as sent. You can undo that under Sent.`)}return _(e,"ready",{intro:"Instagram does not let a business start a conversation through its API, so you send these yourself.",none:dn("send","Nothing to send","Instagram DMs that you approve in Review wait here for you to send them."),actions:({handle:o,text:a,link:t},s)=>mn`
    <button onClick=${()=>cn(a)}>Copy text</button>
    <a class="button" href=${t} target="_blank" rel="noreferrer">Open conversation</a>
    <button class="primary" onClick=${()=>n(o,s)}>Mark as sent</button>`})}import{badge as Q,empty as pn,html as Re,moment as hn,toast as fn}from"../greenroom.js";var gn={replied:"good",bounced:"bad",unsubscribed:"bad"};function je({workspace:e}){async function n({handle:o},a){await e.act("unmark_dm_sent",a),fn(`The DM to @${o} is back under Ready to send.`)}return _(e,"sent",{intro:"Email that the mail server accepted, and DMs that you marked as sent.",none:pn("send","Nothing sent yet","Approve a draft in Review, and it appears here once it has gone out."),actions:(o,a)=>Re`
      ${o.captured?Q("pending","Captured locally, not delivered"):Q("sent")}
      ${o.outcomes.map(t=>Q(t,void 0,gn[t]))}
      <small>${hn(o.sent_at)}</small>
      ${o.channel==="dm"&&Re`<button class="small" onClick=${()=>n(o,a)}>Mark as not sent</button>`}`})}import{confirmDanger as $n,empty as bn,html as Z,moment as wn,toast as yn,until as vn}from"../greenroom.js";function Pe({workspace:e}){async function n({handle:t},s){await e.act("send_message_now",s),yn(`The email to @${t} is on its way.`)}let o=({handle:t,to:s},m)=>$n({title:`Stop the email to @${t}?`,text:`Nothing goes to ${s}. It moves to Failed, from where you can send it after all.`,action:"Do not send",submit:()=>e.act("cancel_message",m)}),a=({next_try:t})=>t&&Z`<small>Next try: ${vn(t)>0?wn(t):"now"}</small>`;return _(e,"queued",{intro:"Approved email that has not left yet. Send now also goes past the daily limit.",none:bn("check","No email is waiting","Approved email waits here until it is sent."),actions:(t,s)=>Z`
      ${t.obstacle?Z`<small>It will not be sent. ${t.obstacle}</small>`:a(t)}
      <button onClick=${()=>o(t,s)}>Cancel</button>
      <button disabled=${!!(t.obstacle||t.needs_check)} onClick=${()=>n(t,s)}>Send now</button>`})}var R={section:"Outreach",icon:"send"},Eo=[{...R,path:"influencers",title:"Influencers",view:Oe},{...R,path:"campaigns",title:"Campaigns",view:te},{...R,path:"ready",title:"Ready to send",view:Ae},{...R,path:"waiting",title:"Waiting",view:Pe},{...R,path:"sent",title:"Sent",view:je},{...R,path:"failed",title:"Failed",view:ue},{section:"Settings",path:"mailbox",title:"Mailbox",view:Ne}],xo=[se];export{Eo as pages,xo as reviews};
